/* What a workshop and its server agree on: the files in their mailbox, and the words of a move. */
#pragma once

#define MAILBOX_VIEW "view.json"
#define MAILBOX_MOVE "move.json"
#define MAILBOX_MOVES "next done back restart"
#define MAILBOX_PREDICTIONS "nothing create update replace delete error"
