/* driftrig's own routes, under /_driftrig/. docs/http.md describes them. */
#pragma once

#include "server/http.h"

bool admin_owns(const struct request *request);
size_t admin_body_limit(const struct request *request);
void admin_answer(const struct request *request, struct response *response);
