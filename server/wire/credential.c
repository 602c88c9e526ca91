#include "server/wire/credential.h"

#include "base/json.h"
#include "base/problem.h"
#include "base/text.h"

#include <string.h>

#define LONGEST_SCOPE 512
#define LONGEST_REGION 32

bool credential_check_region(const char *region)
{
    return (text_made_of(region, LOWERCASE DIGITS "-") && strlen(region) <= LONGEST_REGION &&
            !text_is(region, "global")) ||
           problem("'%s' is not a region's name, such as us-east-1", text_clip(text_printable(region), 60));
}

bool credential_parse(const char *text, struct credential *credential)
{
    const char *label = strstr(text, "Credential=");
    text = label ? label + strlen("Credential=") : text;
    size_t length = strcspn(text, ", ");
    if (length > LONGEST_SCOPE || !text_is_clean(text, length))
        return problem("The credential is too long, or is not text");

    /* Counted from the end, because a dummy key may be empty or hold a slash. */
    char *scope = text_slice(text, length);
    const char *parts[4];
    for (size_t i = COUNT_OF(parts); i--;) {
        char *slash = strrchr(scope, '/');
        if (!slash)
            return problem("The credential is not of the form KEY/DATE/REGION/SERVICE/aws4_request");
        parts[i] = slash + 1;
        *slash = '\0';
    }
    *credential = (struct credential){ .access_key = scope, .region = parts[1], .service = parts[2] };
    return credential_check_region(credential->region);
}
