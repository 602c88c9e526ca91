#!/bin/sh
# Usage: embed.sh SYMBOL FOLDER
# Prints C source for a table of the folder's files; see base/embedded.h.
set -eu
cd "$2"
echo '#include "base/embedded.h"'
echo "const struct embedded_file $1[] = {"
find . -type f | sed 's|^\./||' | LC_ALL=C sort | while IFS= read -r path; do
    printf '{ "%s", ""\n' "$path"
    od -An -v -to1 "$path" | sed 's/ /\\/g; s/.*/"&"/'
    printf ', %s },\n' "$(wc -c <"$path")"
done
echo '{ 0 } };'
