/* The CRCs that zlib lacks. Debian 12 has no C library with NVMe's, and Castagnoli's differs from it only in
 * its constants. */
#pragma once

#include "base/digest.h"

uint32_t crc_castagnoli(struct bytes input);
uint64_t crc_nvme(struct bytes input);
