/* The Authorization header, and the identity that its access key stands for. */
#include "server/wire/credential.h"
#include "handlers/sts/access_key.h"
#include "tests/fuzz/fuzz.h"

void fuzz(const char *bytes, UNUSED size_t length)
{
    struct credential credential;
    if (!credential_parse(bytes, &credential))
        return;

    /* Both become parts of the store's keys, which slashes divide. */
    const char *account = access_key_identity(credential.access_key).account;
    assert(strlen(account) == 12 && text_made_of(account, DIGITS));
    assert(*credential.region && !strchr(credential.region, '/'));
}
