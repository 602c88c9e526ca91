#!/bin/sh
# Usage: gather.sh INSTALLED ROOT
# Fills ROOT with all that the server needs: the binary below INSTALLED, its libraries, and their licences.
set -eu

binary=$1/usr/bin/driftrig
root=$2
user=10001

install -D "$binary" "$root/usr/bin/driftrig"
install -D -m 644 "$1/usr/share/doc/driftrig/copyright" "$root/usr/share/doc/driftrig/copyright"
cp -RL /usr/share/common-licenses "$root/usr/share"

for library in $(ldd "$binary" | grep -o '/[^ ]*'); do
    install -D "$library" "$root$library"
    # dpkg knows a library under /lib or under /usr/lib, though one is a link to the other.
    file=$(realpath "$library")
    package=$(dpkg-query -S "*${file#/usr}" | cut -d : -f 1)
    install -D -m 644 "/usr/share/doc/$package/copyright" "$root/usr/share/doc/$package/copyright"
done

install -d -m 1777 "$root/tmp"
install -d -o $user -g $user "$root/data"
install -d "$root/etc"
echo "driftrig:x:$user:$user::/data:/nonexistent" >"$root/etc/passwd"
echo "driftrig:x:$user:" >"$root/etc/group"
