"""S3's objects: reading, writing, listing, versions, uploads in parts, and where their bytes live."""

import base64
import hashlib
import http.client
import json
import random
import zlib
from datetime import UTC, datetime
from urllib.parse import urlsplit

import pytest
import steps
from emulator import Account, Server

MIB = 1024 * 1024
BUCKET = "files"
LATER = datetime(2025, 3, 1, tzinfo=UTC)


STATUSES = {
    304: "304",
    403: "AccessDenied InvalidObjectState",
    404: "NoSuchKey NoSuchUpload NoSuchVersion",
    405: "MethodNotAllowed",
    409: "BucketNotEmpty",
    412: "PreconditionFailed",
    416: "InvalidRange",
}


def refused(code):
    return steps.refused(
        code, next((status for status, codes in STATUSES.items() if code in codes.split()), 400)
    )


class Bucket:
    """An S3 client whose calls all go to one bucket."""

    def __init__(self, account, name=BUCKET, **creation):
        self.s3, self.name = account.client("s3"), name
        self.s3.create_bucket(Bucket=name, **creation)

    def __getattr__(self, action):
        return lambda **members: getattr(self.s3, action)(Bucket=self.name, **members)

    def put(self, key, body=b"", **more):
        return self.put_object(Key=key, Body=body, **more)

    def read(self, key, **more):
        return self.get_object(Key=key, **more)["Body"].read()

    def keys(self, **more):
        return [each["Key"] for each in self.list_objects_v2(**more).get("Contents", [])]

    def pages(self, action, size, **more):
        pages = self.s3.get_paginator(action)
        return list(pages.paginate(Bucket=self.name, PaginationConfig={"PageSize": size}, **more))

    def set_versioning(self, status="Enabled"):
        self.put_bucket_versioning(VersioningConfiguration={"Status": status})

    def versions(self):
        return [each["VersionId"] for each in self.list_object_versions().get("Versions", [])]

    def upload(self, key, bodies, **more):
        """Returns what completes the upload."""
        upload = {"Key": key, "UploadId": self.create_multipart_upload(Key=key, **more)["UploadId"]}
        parts = []
        for number, body in enumerate(bodies, 1):
            reply = self.upload_part(PartNumber=number, Body=body, **upload, **more)
            sums = {name: value for name, value in reply.items() if name.startswith("Checksum")}
            parts.append({"PartNumber": number, "ETag": reply["ETag"], **sums})
        return upload | {"MultipartUpload": {"Parts": parts}}


@pytest.fixture
def files(account):
    return Bucket(account)


def noise(size):
    return random.Random(size).randbytes(size)


def b64(data):
    return base64.b64encode(data).decode()


def stored_chunks(account):
    return account.admin("snapshot")["regions"].get("global", {}).get("bytes", {})


def raw(account, method, path, body=None, headers=None):
    """Returns the reply and its body."""
    scope = f"{account.key}/20250131/us-east-1/s3/aws4_request"
    signed = {"Authorization": f"AWS4-HMAC-SHA256 Credential={scope}, SignedHeaders=host, Signature=0"}
    connection = http.client.HTTPConnection(urlsplit(account.server.url).netloc, timeout=60)
    try:
        connection.request(method, f"/{BUCKET}/{path}", body, signed | (headers or {}))
        reply = connection.getresponse()
        return reply, reply.read()
    finally:
        connection.close()


# ---- Writing and reading ----


def test_an_object_comes_back_with_what_s3_adds(files):
    written = files.put("a b/ü+.txt", b"hello", Metadata={"Team": "data"}, CacheControl="no-cache")
    assert written["ETag"] == f'"{hashlib.md5(b"hello").hexdigest()}"' and "VersionId" not in written
    got = files.get_object(Key="a b/ü+.txt")
    assert got["Body"].read() == b"hello" and "StorageClass" not in got
    assert (got["ContentType"], got["ServerSideEncryption"]) == ("binary/octet-stream", "AES256")
    assert (got["Metadata"], got["CacheControl"]) == ({"team": "data"}, "no-cache")
    assert files.get_object(Key="a b/ü+.txt", ResponseContentType="text/csv")["ContentType"] == "text/csv"
    assert files.get_object(Key="a b/ü+.txt", ResponseExpires=LATER)["Expires"] == LATER
    assert "content-type" not in written["ResponseMetadata"]["HTTPHeaders"]
    with refused("NoSuchKey"):
        files.read("other")


@pytest.mark.parametrize(
    ("members", "code"),
    [
        ({"Key": "k" * 1025}, "KeyTooLongError"),
        ({"Metadata": {"a": "b" * 2048}}, "MetadataTooLarge"),
        ({"StorageClass": "SNOW"}, "InvalidStorageClass"),
        ({"WebsiteRedirectLocation": "elsewhere"}, "InvalidRedirectLocation"),
        ({"ContentMD5": b64(bytes(16))}, "BadDigest"),
        ({"ContentMD5": "short"}, "InvalidDigest"),
        ({"ChecksumSHA256": b64(bytes(32))}, "BadDigest"),
        ({"ChecksumXXHASH64": b64(bytes(8))}, "UnsupportedOperation"),
        ({"ACL": "public-read"}, "AccessControlListNotSupported"),
        ({"Tagging": "a=1&a=2"}, "InvalidTag"),
        ({"Tagging": "&".join(f"{n}=x" for n in range(11))}, "BadRequest"),
        ({"SSEKMSKeyId": "alias/web"}, "InvalidArgument"),
        ({"SSECustomerAlgorithm": "AES256", "SSECustomerKey": "k" * 32}, "AccessDenied"),
        ({"ObjectLockLegalHoldStatus": "ON"}, "InvalidRequest"),
    ],
)
def test_a_refused_write_leaves_the_object_as_it_was(files, members, code):
    files.put("a", b"old")
    with refused(code):
        files.put_object(**{"Key": "a", "Body": b"new"} | members)
    assert (files.keys(), files.read("a")) == (["a"], b"old")


def test_ranges_cross_the_chunks_that_hold_the_bytes(files):
    body = noise(400_000)
    files.put("a", body)
    wanted = {"0-0": body[:1], "131000-270000": body[131000:270001], "399990-": body[-10:], "-7": body[-7:]}
    for span, piece in (wanted | {"5-999999": body[5:], "-999999": body, "9-3": body}).items():
        assert files.read("a", Range=f"bytes={span}") == piece
    assert files.head_object(Key="a", Range="bytes=-7")["ContentRange"] == "bytes 399993-399999/400000"
    with refused("InvalidRange"):
        files.read("a", Range="bytes=400000-")


def test_reads_take_conditions(files):
    etag = files.put("a", b"1")["ETag"]
    earlier = datetime(2020, 1, 1, tzinfo=UTC)
    assert files.read("a", IfMatch=etag, IfUnmodifiedSince=earlier) == b"1"
    for condition in ({"IfNoneMatch": etag}, {"IfModifiedSince": LATER}):
        with refused("304"):
            files.read("a", **condition)
    for condition in ({"IfMatch": '"other"'}, {"IfUnmodifiedSince": earlier}):
        with refused("PreconditionFailed"):
            files.read("a", **condition)


@pytest.mark.parametrize("versioned", [False, True])
def test_a_conditional_write_serves_as_a_lock(files, versioned):
    if versioned:
        files.set_versioning()
    etag = files.put("lock", b"mine", IfNoneMatch="*")["ETag"]
    for condition in ({"IfNoneMatch": "*"}, {"IfMatch": '"other"'}):
        with refused("PreconditionFailed"):
            files.put("lock", b"theirs", **condition)
    with refused("PreconditionFailed"):
        files.delete_object(Key="lock", IfMatch='"other"')
    files.delete_object(Key="lock", IfMatch=files.put("lock", b"still mine", IfMatch=etag)["ETag"])
    with refused("NoSuchKey"):
        files.put("lock", IfMatch=etag)
    files.put("lock", b"theirs", IfNoneMatch="*")
    assert files.read("lock") == b"theirs"


# The CRCs are the check values that their specifications give for these nine digits.
@pytest.mark.parametrize(
    ("algorithm", "digest"),
    [("CRC32", "cbf43926"), ("CRC32C", "e3069283"), ("CRC64NVME", "ae8b14860a799888")]
    + [(name, hashlib.new(name, b"123456789").hexdigest()) for name in ("SHA1", "SHA256", "SHA512", "MD5")],
)
def test_checksums_are_checked_and_kept(files, algorithm, digest):
    member = {f"Checksum{algorithm}": b64(bytes.fromhex(digest))}
    files.put("a", b"123456789", **member)
    assert member.items() <= files.head_object(Key="a", ChecksumMode="ENABLED").items()
    assert files.list_objects_v2()["Contents"][0]["ChecksumAlgorithm"] == [algorithm]
    attributes = files.get_object_attributes(Key="a", ObjectAttributes=["Checksum", "ObjectSize"])
    assert (attributes["Checksum"], attributes["ObjectSize"]) == (member | {"ChecksumType": "FULL_OBJECT"}, 9)
    with refused("BadDigest"):
        files.put("a", b"other", **member)


def bitwise_crc(body, polynomial, size):
    total = ones = 256**size - 1
    for byte in body:
        total ^= byte
        for _ in range(8):
            total = total >> 1 ^ polynomial * (total & 1)
    return (total ^ ones).to_bytes(size)


@pytest.mark.parametrize(
    ("member", "polynomial", "size"),
    [("ChecksumCRC32C", 0x82F63B78, 4), ("ChecksumCRC64NVME", 0x9A6C9329AC4BC9B5, 8)],
)
def test_a_crc_is_right_at_every_length(files, member, polynomial, size):
    for length in [*range(18), 20_003]:
        body = random.Random(length).randbytes(length)
        checksum = b64(bitwise_crc(body, polynomial, size))
        assert files.put("a", body, **{member: checksum})[member] == checksum


def test_under_kms_the_etag_is_no_md5_and_a_disabled_key_locks_readers_out(account, files):
    kms = account.client("kms")
    key = kms.create_key()["KeyMetadata"]
    usual = {"SSEAlgorithm": "aws:kms", "KMSMasterKeyID": key["KeyId"]}
    rule = {"ApplyServerSideEncryptionByDefault": usual, "BucketKeyEnabled": True}
    files.put_bucket_encryption(ServerSideEncryptionConfiguration={"Rules": [rule]})
    written = files.put("a", b"1")
    assert (written["SSEKMSKeyId"], written["BucketKeyEnabled"]) == (key["Arn"], True)
    assert hashlib.md5(b"1").hexdigest() not in written["ETag"]
    of_aws = kms.describe_key(KeyId="alias/aws/s3")["KeyMetadata"]["Arn"]
    assert files.put("b", ServerSideEncryption="aws:kms")["SSEKMSKeyId"] == of_aws
    kms.disable_key(KeyId=key["KeyId"])
    with refused("KMS.DisabledException"):
        files.read("a")


def test_a_customers_key_is_needed_again_and_never_kept(account, files):
    rule = {"ApplyServerSideEncryptionByDefault": {"SSEAlgorithm": "AES256"}}
    rule["BlockedEncryptionTypes"] = {"EncryptionType": ["NONE"]}
    files.put_bucket_encryption(ServerSideEncryptionConfiguration={"Rules": [rule]})
    key = {"SSECustomerAlgorithm": "AES256", "SSECustomerKey": "k" * 32}
    files.put("a", b"1", **key)
    assert files.read("a", **key) == b"1"
    with refused("InvalidRequest"):
        files.read("a")
    with refused("AccessDenied"):
        files.read("a", **key | {"SSECustomerKey": "x" * 32})
    assert b64(b"k" * 32) not in json.dumps([account.journal(), account.admin("snapshot")])


def test_an_archived_object_is_read_only_once_restored(files):
    files.put("a", b"1", StorageClass="GLACIER")
    with refused("InvalidObjectState"):
        files.read("a")
    files.restore_object(Key="a", RestoreRequest={"Days": 1})
    assert files.read("a") == b"1" and "02 Feb 2025" in files.head_object(Key="a")["Restore"]


def test_a_copy_keeps_metadata_and_tags_unless_told_otherwise(account, files):
    other = Bucket(
        Account(account.server, account.key, "eu-west-1"),
        "other",
        CreateBucketConfiguration={"LocationConstraint": "eu-west-1"},
    )
    files.put("a ?b", b"1", Metadata={"a": "1"}, Tagging="Team=a+b%26c", StorageClass="STANDARD_IA")
    source = {"Bucket": BUCKET, "Key": "a ?b"}
    other.copy_object(Key="kept", CopySource=source, Metadata={"b": "2"})
    other.copy_object(
        Key="new",
        CopySource=source,
        Metadata={"b": "2"},
        MetadataDirective="REPLACE",
        TaggingDirective="REPLACE",
    )
    with refused("InvalidRequest"):
        files.copy_object(Key="a ?b", CopySource=source)
    with refused("PreconditionFailed"):
        files.copy_object(Key="c", CopySource=source, CopySourceIfMatch='"other"')
    files.delete_object(Key="a ?b")
    kept, new = other.get_object(Key="kept"), other.get_object(Key="new")
    assert (kept["Body"].read(), kept["Metadata"], kept.get("StorageClass")) == (b"1", {"a": "1"}, None)
    assert other.get_object_tagging(Key="kept")["TagSet"] == [{"Key": "Team", "Value": "a b&c"}]
    assert (new["Metadata"], new.get("TagCount")) == ({"b": "2"}, None)


def test_an_acl_is_kept_where_the_bucket_allows_one(account):
    files = Bucket(account, ObjectOwnership="ObjectWriter")
    files.delete_public_access_block()
    files.put("a")
    account.driftrig("console", "publish-object", "files/a")
    assert [each["Permission"] for each in files.get_object_acl(Key="a")["Grants"]] == [
        "FULL_CONTROL",
        "READ",
    ]
    files.put("a")
    assert len(files.get_object_acl(Key="a")["Grants"]) == 1


# ---- On the wire ----


def test_a_body_in_chunks_is_joined_and_its_trailer_checked(account, files):
    def send(body):
        headers = {
            "x-amz-content-sha256": "STREAMING-UNSIGNED-PAYLOAD-TRAILER",
            "Content-Encoding": "gzip, aws-chunked",
        }
        return raw(account, "PUT", "a", body, headers)[1]

    chunks = b"4;chunk-signature=0\r\nab\r\n\r\n2\r\ncd\r\n0\r\nx-amz-checksum-crc32:%s\r\n\r\n"
    assert send(chunks % b64(zlib.crc32(b"ab\r\ncd").to_bytes(4)).encode()) == b""
    assert b"BadDigest" in send(chunks % b"AAAAAA==")
    for broken in (b"", b"4\r\nab", b"2\r\nabcd\r\n0\r\n\r\n", b"2\r\nab\r\n", b"ffffffffffffffff\r\nab\r\n"):
        assert b"IncompleteBody" in send(broken)
    assert (files.read("a"), files.head_object(Key="a")["ContentEncoding"]) == (b"ab\r\ncd", "gzip")


@pytest.mark.parametrize(("method", "path"), [("PUT", "a?uploadId=1"), ("GET", "a?attributes")])
def test_a_request_that_lacks_a_parameter_is_not_taken_for_another_action(account, files, method, path):
    files.put("a", b"kept")
    assert (raw(account, method, path)[0].status, files.read("a")) == (400, b"kept")


def test_head_tells_the_length_and_sends_no_body(account, files):
    files.put("a", b"12345")
    files.put("empty")
    for key, length in (("a", "5"), ("empty", "0")):
        reply, body = raw(account, "HEAD", key)
        assert (reply.headers.get_all("Content-Length"), body) == ([length], b"")
    assert files.head_object(Key="a")["ContentLength"] == 5 and files.read("a") == b"12345"


@pytest.mark.parametrize("query", ["", "?response-content-type=image/svg%2Bxml"])
def test_a_browser_cannot_run_an_object_as_one_of_our_pages(account, files, query):
    files.put("page.html", b"<script>alert(1)</script>", ContentType="text/html")
    reply, _ = raw(account, "GET", f"page.html{query}")
    assert reply.status == 200 and reply.headers["X-Content-Type-Options"] == "nosniff"
    assert reply.headers.get_all("Content-Security-Policy") == ["sandbox; default-src 'none'"]


# ---- Listing ----


def test_keys_of_any_length_are_listed_in_the_order_of_their_bytes(files):
    lengths = (194, 249, 250, 251, 505, 506, 507, 1020)
    keys = ["k" * length + end for length in lengths for end in ("", "\t", "/", "a", "z", "ü")]
    keys += ["ü" * 512, "a b", "a+b", "a%20b", "a\nb", "a\\nb", "<&>", "/a//b"]
    for key in random.Random(1).sample(keys, len(keys)):
        files.put(key, key.encode())
    keys.sort(key=str.encode)
    for action, member in [
        ("list_objects", "Contents"),
        ("list_objects_v2", "Contents"),
        ("list_object_versions", "Versions"),
    ]:
        assert [each["Key"] for page in files.pages(action, 7) for each in page[member]] == keys
    assert files.keys(Prefix="k" * 506) == [key for key in keys if key.startswith("k" * 506)]
    assert all(files.read(key) == key.encode() for key in keys)
    files.delete_objects(Delete={"Objects": [{"Key": key} for key in keys[::2]]})
    assert files.keys() == keys[1::2]


@pytest.mark.parametrize("action", ["list_objects", "list_objects_v2", "list_object_versions"])
def test_a_common_prefix_counts_as_one_key_on_one_page(account, files, action):
    Bucket(account, "files-too").put("d/other")
    for key in ("c", "d/1", "d/a/1", "d/a/2", "d/b", "d/c d/1", "d/c d/2/3", "d0"):
        files.put(key)
    pages = files.pages(action, 1, Prefix="d/", Delimiter="/")
    items = [page.get("CommonPrefixes") or page.get("Contents") or page["Versions"] for page in pages]
    assert [each.get("Key") or each["Prefix"] for [each] in items] == ["d/1", "d/a/", "d/b", "d/c d/"]


def test_a_listing_tells_clients_and_scripts_the_same(account, files):
    files.put("a", b"1")
    etag = files.put("a", b"22", StorageClass="ONEZONE_IA")["ETag"]
    [listed] = files.list_objects_v2(FetchOwner=True)["Contents"]
    assert listed == {
        "Key": "a",
        "LastModified": datetime(2025, 1, 31, 9, tzinfo=UTC),
        "ETag": etag,
        "Size": 2,
        "StorageClass": "ONEZONE_IA",
        "ChecksumAlgorithm": ["CRC32"],
        "ChecksumType": "FULL_OBJECT",
        "Owner": files.get_bucket_acl()["Owner"],
    }
    assert "Owner" not in files.list_objects_v2()["Contents"][0]
    called = account.admin("call", {"action": "ListObjects", "input": {"Bucket": BUCKET}})
    assert called["reply"]["Contents"] == [listed | {"LastModified": "2025-01-31T09:00:00.000Z"}]


def test_a_listing_checks_its_bounds(files):
    for key in "abc":
        files.put(key)
    assert (files.keys(StartAfter="a"), files.keys(MaxKeys=0)) == (["b", "c"], [])
    for wrong in ({"MaxKeys": -1}, {"ContinuationToken": "!"}):
        with refused("InvalidArgument"):
            files.keys(**wrong)


# ---- Versions ----


def test_a_delete_marker_hides_the_versions_until_it_is_deleted(files):
    files.put("a", b"0")
    files.set_versioning()
    first = files.put("a", b"1")["VersionId"]
    marker = files.delete_object(Key="a")["VersionId"]
    assert (files.keys(), files.versions()) == ([], [first, "null"])
    with refused("NoSuchKey"):
        files.read("a")
    with refused("MethodNotAllowed"):
        files.read("a", VersionId=marker)
    with refused("BucketNotEmpty"):
        files.delete_bucket()
    for version, then in ((marker, b"1"), (first, b"0")):
        files.delete_object(Key="a", VersionId=version)
        assert files.read("a") == then
    with refused("NoSuchVersion"):
        files.read("a", VersionId=first)
    assert files.put("a")["VersionId"] not in (first, marker)


def test_a_suspended_bucket_overwrites_only_the_null_version(account, files):
    files.put("a", b"0")
    files.set_versioning()
    kept = files.put("a", b"1")["VersionId"]
    files.set_versioning("Suspended")
    files.put("a", b"2")
    files.put("a", b"3")
    assert (files.versions(), files.read("a")) == (["null", kept], b"3")
    assert files.delete_object(Key="a")["VersionId"] == "null"
    assert (files.versions(), list(stored_chunks(account).values())) == ([kept], [b64(b"1")])


def test_deleting_versions_while_paging_skips_none(account, files):
    files.set_versioning()
    made = [files.put(key, b"1")["VersionId"] for key in "bbbbbaaa"]
    seen = []
    for page in files.s3.get_paginator("list_object_versions").paginate(Bucket=BUCKET, MaxKeys=2):
        listed = [{"Key": each["Key"], "VersionId": each["VersionId"]} for each in page["Versions"]]
        seen += [each["VersionId"] for each in files.delete_objects(Delete={"Objects": listed})["Deleted"]]
    assert (seen, stored_chunks(account)) == (made[::-1], {})
    files.delete_bucket()


def test_retention_and_holds_protect_a_version(alone):
    files = Bucket(alone, ObjectLockEnabledForBucket=True)
    rule = {"DefaultRetention": {"Mode": "GOVERNANCE", "Days": 1}}
    files.put_object_lock_configuration(
        ObjectLockConfiguration={"ObjectLockEnabled": "Enabled", "Rule": rule}
    )

    def put(key, **lock):
        return {"Key": key, "VersionId": files.put(key, **lock)["VersionId"]}

    governed, held = put("governed"), put("held", ObjectLockLegalHoldStatus="ON")
    strict = put("strict", ObjectLockMode="COMPLIANCE", ObjectLockRetainUntilDate=LATER)
    assert files.get_object_retention(**governed)["Retention"]["RetainUntilDate"] == datetime(
        2025, 2, 1, 9, tzinfo=UTC
    )
    with refused("AccessDenied"):
        files.delete_object(**governed)
    with refused("AccessDenied"):
        files.put_object_retention(Retention={}, BypassGovernanceRetention=True, **strict)
    reply = files.delete_objects(Delete={"Objects": [governed, held, strict]}, BypassGovernanceRetention=True)
    assert (reply["Deleted"], [each["Key"] for each in reply["Errors"]]) == ([governed], ["held", "strict"])
    assert "object lock" in alone.driftrig("console", "delete", BUCKET, status=1).stderr

    files.put_object_legal_hold(LegalHold={"Status": "OFF"}, **held)
    assert files.get_object_legal_hold(**held)["LegalHold"] == {"Status": "OFF"}
    alone.driftrig("clock", "advance", "30d")
    alone.driftrig("console", "delete", BUCKET)
    assert files.s3.list_buckets()["Buckets"] == []


# ---- Uploads in parts ----


def test_parts_become_one_object(account, files):
    bodies = [noise(5 * MIB), b"end"]
    upload = files.upload("a", bodies, ChecksumAlgorithm="SHA256")
    listed = files.pages("list_parts", 1, Key="a", UploadId=upload["UploadId"])
    assert [page["Parts"][0]["Size"] for page in listed] == [5 * MIB, 3] and files.keys() == []
    done = files.complete_multipart_upload(**upload)
    md5s, sums = (b"".join(hashlib.new(name, body).digest() for body in bodies) for name in ("md5", "sha256"))
    assert (
        done["ETag"]
        == f'"{hashlib.md5(md5s).hexdigest()}-2"'
        == files.complete_multipart_upload(**upload)["ETag"]
    )
    assert done["ChecksumSHA256"] == f"{b64(hashlib.sha256(sums).digest())}-2"
    assert (files.read("a"), files.read("a", PartNumber=2)) == (b"".join(bodies), b"end")
    parts = files.get_object_attributes(Key="a", ObjectAttributes=["ObjectParts"], MaxParts=1)["ObjectParts"]
    assert (parts["TotalPartsCount"], len(parts["Parts"]), parts["IsTruncated"]) == (2, 1, True)

    copy = {"Key": "b", "UploadId": files.create_multipart_upload(Key="b")["UploadId"]}
    span = f"bytes={5 * MIB}-{5 * MIB + 1}"
    part = files.upload_part_copy(PartNumber=7, CopySource="files/a", CopySourceRange=span, **copy)
    files.complete_multipart_upload(
        MultipartUpload={"Parts": [{"PartNumber": 7, "ETag": part["CopyPartResult"]["ETag"]}]}, **copy
    )
    files.delete_object(Key="a")
    assert list(stored_chunks(account).values()) == [b64(b"en")]


def test_an_upload_is_completed_only_from_sound_parts_and_leaves_nothing_behind(account, files):
    upload = files.upload("a", [b"1", b"2"])
    first, second = upload["MultipartUpload"]["Parts"]
    wrong = {
        "EntityTooSmall": [first, second],
        "InvalidPartOrder": [second, first],
        "InvalidPart": [first | {"ETag": second["ETag"]}],
    }
    for code, parts in wrong.items():
        with refused(code):
            files.complete_multipart_upload(**upload | {"MultipartUpload": {"Parts": parts}})
    others = [files.upload(key, [b"3"])["UploadId"] for key in "ab"]
    listed = [page["Uploads"][0]["UploadId"] for page in files.pages("list_multipart_uploads", 1)]
    assert listed == [upload["UploadId"], *others]
    files.abort_multipart_upload(Key="a", UploadId=upload["UploadId"])
    with refused("NoSuchUpload"):
        files.complete_multipart_upload(**upload)
    assert len(stored_chunks(account)) == 2
    files.delete_bucket()
    assert stored_chunks(account) == {}


# ---- Lifecycle rules ----


def test_rules_move_and_expire_versions_as_the_clock_goes(alone):
    files = Bucket(alone)
    files.set_versioning()
    for key in ("logs/big", "logs/small", "kept", "kept", "kept"):
        files.put(key, noise(200_000 if "big" in key else 1))
    files.upload("logs/unfinished", [b"1"])
    rules = [
        {
            "ID": "logs",
            "Filter": {"Prefix": "logs/"},
            "Expiration": {"Days": 40},
            "Transitions": [{"Days": 30, "StorageClass": "STANDARD_IA"}],
            "NoncurrentVersionExpiration": {"NoncurrentDays": 5},
            "AbortIncompleteMultipartUpload": {"DaysAfterInitiation": 7},
        },
        {
            "Filter": {"Prefix": "kept"},
            "NoncurrentVersionExpiration": {"NoncurrentDays": 1, "NewerNoncurrentVersions": 1},
        },
    ]
    files.put_bucket_lifecycle_configuration(
        LifecycleConfiguration={"Rules": [rule | {"Status": "Enabled"} for rule in rules]}
    )
    assert (
        files.head_object(Key="logs/big")["Expiration"]
        == 'expiry-date="Thu, 13 Mar 2025 00:00:00 GMT", rule-id="logs"'
    )

    def after(days):
        alone.driftrig("clock", "advance", f"{days}d")
        listed = files.list_object_versions()
        versions = [(each["Key"], each["StorageClass"]) for each in listed["Versions"]]
        assert versions[:2] == [("kept", "STANDARD")] * 2
        return versions[2:], len(listed.get("DeleteMarkers", []))

    moved = [("logs/big", "STANDARD_IA"), ("logs/small", "STANDARD")]
    assert after(31) == (moved, 0) and "Uploads" not in files.list_multipart_uploads()
    assert after(10) == (moved, 2)
    assert after(10) == ([], 2)
    assert after(35) == ([], 0)


def test_a_rule_follows_tags_and_ends_with_its_configuration(alone):
    files = Bucket(alone)
    rule = {"Status": "Enabled", "Filter": {"Tag": {"Key": "a.b", "Value": "1"}}, "Expiration": {"Days": 1}}
    files.put_bucket_lifecycle_configuration(LifecycleConfiguration={"Rules": [rule]})
    for key in ("tagged", "untagged"):
        files.put(key, Tagging="a.b=1")
    files.delete_object_tagging(Key="untagged")
    alone.driftrig("clock", "advance", "2d")
    files.put("later", Tagging="a.b=1")
    files.delete_bucket_lifecycle()
    alone.driftrig("clock", "advance", "9d")
    assert files.keys() == ["later", "untagged"]


# ---- Where the bytes live ----


def test_bytes_stay_out_of_the_journal_the_page_and_the_trail(account, files):
    secret = b"only in the object"
    files.put("a", secret)
    account.driftrig("console", "upload", BUCKET, "b", secret.decode())
    page = account.admin("resources?type=s3:object")
    assert [each["id"] for each in page["resources"]] == ["files/a", "files/b"] and files.read("b") == secret
    shown = json.dumps([account.journal(), page])
    assert secret.decode() not in shown and b64(secret) not in shown
    assert [each["EventName"] for each in account.client("cloudtrail").lookup_events()["Events"]] == [
        "CreateBucket"
    ]


def test_bytes_survive_a_restart_and_a_snapshot_and_go_with_a_reset(driftrig, tmp_path):
    body, saved = noise(MIB), str(tmp_path / "saved.json")
    with Server(driftrig, "--data", tmp_path / "data") as server:
        Bucket(Account(server)).put("k" * 900, body)
    with Server(driftrig, "--data", tmp_path / "data") as server:
        first, second = Account(server), Account(server, "2" * 12)
        first.driftrig("snapshot", "save", saved)
        first.driftrig("reset")
        assert stored_chunks(first) == {}
        second.driftrig("snapshot", "restore", saved)
        s3 = second.client("s3")
        [listed] = s3.list_objects_v2(Bucket=BUCKET)["Contents"]
        assert s3.get_object(Bucket=BUCKET, Key=listed["Key"])["Body"].read() == body


@pytest.mark.parametrize("chunk", [None, "AAAA", "not base64", 5])
def test_a_snapshot_that_lacks_bytes_is_refused(account, files, chunk):
    files.put("a", b"12345")
    snapshot = account.admin("snapshot")
    chunks = snapshot["regions"]["global"]["bytes"]
    snapshot["regions"]["global"]["bytes"] = dict.fromkeys(chunks, chunk) if chunk else {}
    with pytest.raises(AssertionError, match="InvalidSnapshot"):
        account.admin("snapshot", snapshot)
    assert files.read("a") == b"12345"


def test_an_object_can_have_128_mib_and_no_more(driftrig):
    with Server(driftrig) as server:
        account = Account(server)
        files = Bucket(account)
        files.put("a", bytes(128 * MIB - 1) + b"!")
        assert files.read("a", Range="bytes=-2") == b"\0!"
        assert b"EntityTooLarge" in raw(account, "PUT", "b", bytes(128 * MIB + 1))[1]
        upload = files.upload("b", [bytes(5 * MIB)])
        part = files.upload_part_copy(
            Key="b",
            UploadId=upload["UploadId"],
            PartNumber=2,
            CopySource="files/a",
            CopySourceRange=f"bytes=0-{123 * MIB}",
        )
        upload["MultipartUpload"]["Parts"].append({"PartNumber": 2, "ETag": part["CopyPartResult"]["ETag"]})
        with refused("EntityTooLarge"):
            files.complete_multipart_upload(**upload)


# ---- By hand ----


def test_verbs_change_one_thing_and_can_be_undone(account, files):
    files.set_versioning()
    files.put("a b", b"first", ContentType="text/plain", Tagging="Team=a%26b&Old=1", Metadata={"a": "1"})
    for verb, argument in [
        ("tag", "New=2"),
        ("untag", "Old"),
        ("set-storage-class", "ONEZONE_IA"),
        ("set-content-type", "text/csv"),
        ("overwrite", "second"),
    ]:
        account.driftrig("console", verb, "files/a b", argument)
    got = files.get_object(Key="a b")
    assert (got["Body"].read(), got["ContentType"], got["StorageClass"], got["Metadata"]) == (
        b"second",
        "text/csv",
        "ONEZONE_IA",
        {"a": "1"},
    )
    assert [each["Value"] for each in files.get_object_tagging(Key="a b")["TagSet"]] == ["2", "a&b"]

    account.driftrig("console", "delete", "arn:aws:s3:::files/a b")
    assert files.keys() == []
    account.driftrig("console", "restore-version", BUCKET, "a b")
    assert files.read("a b") == b"second"
    account.driftrig("console", "restore-version", BUCKET, "a b", files.versions()[-1])
    assert files.read("a b") == b"first"
    account.driftrig("console", "empty-bucket", BUCKET)
    assert (
        "no earlier version" in account.driftrig("console", "restore-version", BUCKET, "a b", status=1).stderr
    )


def test_the_aws_cli_syncs_and_lists(account, files, tmp_path):
    tree = {"index.html": b"<p>", "deep/er/a b+ü.txt": b"", "large.bin": noise(9 * MIB)}
    for name, body in tree.items():
        (tmp_path / "up" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "up" / name).write_bytes(body)
    files.put("site/stale")
    account.run("aws", "s3", "sync", "--delete", tmp_path / "up", "s3://files/site")
    listed = account.run("aws", "s3", "ls", "s3://files/site/").stdout
    assert [line.split()[-2:] for line in listed.splitlines()] == [
        ["PRE", "deep/"],
        ["3", "index.html"],
        [str(9 * MIB), "large.bin"],
    ]
    account.run("aws", "s3", "sync", "s3://files/site", tmp_path / "down")
    assert {name: (tmp_path / "down" / name).read_bytes() for name in tree} == tree


def test_the_source_of_a_copy_is_assumed_only_in_a_bucket_that_is(account):
    account.admin("assumptions/start", {"mentioned": []})
    s3 = account.client("s3")
    s3.meta.events.register(
        "before-send", lambda request, **_: request.headers.update({"User-Agent": "Terraform/1.9.0"})
    )
    s3.create_bucket(Bucket=BUCKET)
    s3.copy_object(Bucket=BUCKET, Key="a", CopySource="elsewhere/a b")
    assert s3.head_object(Bucket="elsewhere", Key="a b")["ContentLength"] == 0
    with refused("NoSuchKey"):
        s3.copy_object(Bucket=BUCKET, Key="a", CopySource="files/missing")
