/* Answers a request to an AWS API: scope, decode, dispatch, encode. */
#pragma once

#include "server/http.h"

#define AWS_LARGEST_BODY MIB

void aws_answer(const struct request *request, struct response *response);
/* How many such requests have come. */
int64_t aws_request_count(void);
