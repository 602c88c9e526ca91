#!/bin/sh
# Usage: manual.sh BINARY
# Prints the man page. Its commands are the binary's own --help, so the two cannot disagree.
set -eu

binary=$1
overview=$("$binary" --help)

# Unescaped, roff would make typographic hyphens and quotes, which cannot be pasted into a shell.
verbatim() {
    echo .nf
    sed -e 's/\\/\\e/g' -e 's/-/\\-/g' -e "s/'/\\\\(aq/g" -e 's/`/\\(ga/g' -e 's/^\./\\\&./'
    echo .fi
}

echo ".TH DRIFTRIG 1 \"\" \"$("$binary" --version)\" \"User Commands\""
cat <<'END'
.SH NAME
driftrig \- local AWS emulator for Terraform drift
.SH SYNOPSIS
.B driftrig
.I COMMAND
.RI [ OPTION ...]
.br
.B driftrig \-\-version
.SH DESCRIPTION
.B driftrig
emulates EC2 and VPC for unmodified Terraform, changes resources as a person in the console would,
and shows what Terraform does next.
Begin with
.B driftrig doctor
and
.BR "driftrig run tag\-edited" .
.SH COMMANDS
END
for command in $(echo "$overview" | sed -n '/^Commands:/,/^$/s/^  \([a-z-]*\) .*/\1/p'); do
    echo ".SS $command"
    "$binary" "$command" --help | verbatim
done
cat <<'END'
.SH EXIT STATUS
0 on success, 1 if an expectation or the work failed, and 2 for wrong usage or a script that does not parse.
.B exec
passes on its command's status.
.SH ENVIRONMENT
.TP
.BI DRIFTRIG_ OPTION
Stands for an option that the command line does not give.
.TP
.B DRIFTRIG_CACHE
Holds installed tools and cached schemas; by default
.IR $XDG_CACHE_HOME/driftrig ,
else
.IR \(ti/.cache/driftrig .
.TP
.BR AWS_ENDPOINT_URL ", " AWS_REGION ", " AWS_ACCESS_KEY_ID
Choose the running server, the region and the account.
.TP
.B NO_COLOR
Turns colour off.
.SH SEE ALSO
The full manual, in
.I share/doc/driftrig
under the same prefix as the program.
END
