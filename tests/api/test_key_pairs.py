import base64
import hashlib

import pytest
from cryptography.hazmat.primitives.asymmetric import ed25519, rsa
from cryptography.hazmat.primitives.serialization import (
    Encoding,
    NoEncryption,
    PrivateFormat,
    PublicFormat,
    load_pem_private_key,
    load_ssh_private_key,
)
from steps import refused


def ssh_line(key):
    return key.public_key().public_bytes(Encoding.OpenSSH, PublicFormat.OpenSSH)


def ed25519_fingerprint(key):
    return base64.b64encode(hashlib.sha256(base64.b64decode(ssh_line(key).split()[1])).digest()).decode()


def imported(ec2, key):
    return ec2.import_key_pair(KeyName="mine", PublicKeyMaterial=ssh_line(key) + b" me@host\n")[
        "KeyFingerprint"
    ]


def test_an_imported_rsa_key_has_the_md5_of_its_der_form(ec2):
    key = rsa.generate_private_key(65537, 2048)
    der = key.public_key().public_bytes(Encoding.DER, PublicFormat.SubjectPublicKeyInfo)
    assert imported(ec2, key) == hashlib.md5(der).digest().hex(":")


def test_a_created_rsa_key_has_the_sha1_of_its_pkcs8_form(ec2):
    made = ec2.create_key_pair(KeyName="mine")
    assert made["KeyMaterial"].splitlines()[0].strip("-") == "BEGIN RSA PRIVATE KEY"
    key = load_pem_private_key(made["KeyMaterial"].encode(), None)
    der = key.private_bytes(Encoding.DER, PrivateFormat.PKCS8, NoEncryption())
    assert (key.key_size, made["KeyFingerprint"]) == (2048, hashlib.sha1(der).digest().hex(":"))


def test_an_imported_ed25519_key_has_the_sha256_of_its_blob(ec2):
    key = ed25519.Ed25519PrivateKey.generate()
    assert imported(ec2, key) == ed25519_fingerprint(key)
    (pair,) = ec2.describe_key_pairs(IncludePublicKey=True)["KeyPairs"]
    assert pair["PublicKey"] == f"{ssh_line(key).decode()} mine\n"


def test_a_created_ed25519_key_has_the_same_kind_of_fingerprint(ec2):
    made = ec2.create_key_pair(KeyName="mine", KeyType="ed25519")
    assert made["KeyFingerprint"] == ed25519_fingerprint(
        load_ssh_private_key(made["KeyMaterial"].encode(), None)
    )


def test_a_name_is_taken_until_it_is_deleted(ec2):
    key = ed25519.Ed25519PrivateKey.generate()
    imported(ec2, key)
    with refused("InvalidKeyPair.Duplicate"):
        imported(ec2, key)
    ec2.delete_key_pair(KeyName="mine")
    assert ec2.describe_key_pairs()["KeyPairs"] == []


@pytest.mark.parametrize(
    "material", [b"hello", b"ssh-rsa AAAAB3NzaC1yc2H/////", b"ssh-ed25519 AAAA", b"\0\xff"]
)
def test_what_is_not_a_key_is_refused(ec2, material):
    with refused("InvalidKey.Format"):
        ec2.import_key_pair(KeyName="mine", PublicKeyMaterial=material)
