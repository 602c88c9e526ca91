#include "base/contract.h"

#include "base/text.h"

#include <string.h>

bool account_is_well_formed(const char *text)
{
    return text_made_of(text, DIGITS) && strlen(text) == ACCOUNT_DIGITS;
}
