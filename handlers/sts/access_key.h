/* What an access key says. A key of twelve digits is that account. One from AssumeRole spells out
 * its account, role and session, so that nothing is stored and it outlives a reset. */
#pragma once

#include "base/base.h"

struct identity {
    const char *account;
    const char *role, *session; /* NULL unless a role was assumed */
};

/* The key may be NULL. Any that says nothing is the default account. */
struct identity access_key_identity(const char *key);
const char *access_key_of(struct identity identity);
