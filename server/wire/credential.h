/* The scope of a SigV4 credential: KEY/DATE/REGION/SERVICE/aws4_request. Signatures are not checked. */
#pragma once

#include "base/base.h"

struct credential {
    const char *access_key, *region, *service;
};

/* Reads an Authorization header or an X-Amz-Credential value; fails with a problem. */
MUST_CHECK bool credential_parse(const char *text, struct credential *credential);
/* Fails with a problem unless the name could be a region's. */
MUST_CHECK bool credential_check_region(const char *region);
