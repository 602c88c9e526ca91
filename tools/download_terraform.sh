#!/bin/sh
# Usage: download_terraform.sh VERSION FOLDER
# Puts that release in FOLDER/terraform if it matches the checksum published beside it.
# DRIFTRIG_TERRAFORM_RELEASES names a mirror of HashiCorp's releases.
set -eu

version=$1
folder=$2
releases=${DRIFTRIG_TERRAFORM_RELEASES:-https://releases.hashicorp.com/terraform}

die() {
    echo "setup: $*" >&2
    exit 1
}

fetch() {
    curl -fsSL -o "$work/$1" "$releases/$version/$1" ||
        die "cannot download $releases/$version/$1; install terraform, tofu or micromamba and try again"
}

case $(uname -m) in
x86_64) machine=amd64 ;;
aarch64) machine=arm64 ;;
*) die "no Terraform download is known for $(uname -m); put terraform or tofu on PATH" ;;
esac
archive=terraform_${version}_linux_$machine.zip
sums=terraform_${version}_SHA256SUMS

mkdir -p "$folder"
work=$(mktemp -d "$folder/partial.XXXXXX")
trap 'rm -rf "$work"' EXIT
trap 'exit 130' INT TERM

echo "setup: downloading Terraform $version into $folder" >&2
fetch "$sums"
fetch "$archive"
(cd "$work" && sha256sum "$archive") | grep -qxFf - "$work/$sums" ||
    die "$archive does not match its checksum in $sums, so it was not installed"
unzip -q "$work/$archive" terraform -d "$work"
chmod 755 "$work/terraform"
mv "$work/terraform" "$folder/terraform"
