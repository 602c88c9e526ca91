#include "base/crc.h"

#include <endian.h>
#include <string.h>

#define WORD sizeof(uint64_t)

/* What each byte adds to a sum when 0 to 7 more follow it, so that a step can take eight. */
struct tables {
    uint64_t remainders[WORD][256];
};

static uint64_t add_byte(const struct tables *tables, uint64_t sum, uint8_t byte)
{
    return tables->remainders[0][(uint8_t)sum ^ byte] ^ sum >> 8;
}

static void fill(struct tables *tables, uint64_t polynomial)
{
    for (size_t byte = 0; byte < 256; byte++) {
        uint64_t remainder = byte;
        for (int bit = 0; bit < 8; bit++)
            remainder = remainder >> 1 ^ (remainder & 1 ? polynomial : 0);
        tables->remainders[0][byte] = remainder;
    }
    for (size_t following = 1; following < WORD; following++)
        for (size_t byte = 0; byte < 256; byte++)
            tables->remainders[following][byte] =
                add_byte(tables, tables->remainders[following - 1][byte], 0);
}

static uint64_t add_word(const struct tables *tables, uint64_t sum, const uint8_t *bytes)
{
    uint64_t word, next = 0;
    memcpy(&word, bytes, WORD);
    word = le64toh(word) ^ sum;
#pragma GCC unroll 8
    for (size_t following = WORD; following--; word >>= 8)
        next ^= tables->remainders[following][(uint8_t)word];
    return next;
}

static uint64_t reflected_crc(struct tables *tables, uint64_t polynomial, uint64_t ones, struct bytes input)
{
    if (!tables->remainders[0][1])
        fill(tables, polynomial);
    uint64_t sum = ones;
    size_t at = 0;
    for (; input.length - at >= WORD; at += WORD)
        sum = add_word(tables, sum, input.data + at);
    for (; at < input.length; at++)
        sum = add_byte(tables, sum, input.data[at]);
    return sum ^ ones;
}

uint32_t crc_castagnoli(struct bytes input)
{
    static struct tables tables;
    return (uint32_t)reflected_crc(&tables, 0x82f63b78, UINT32_MAX, input);
}

uint64_t crc_nvme(struct bytes input)
{
    static struct tables tables;
    return reflected_crc(&tables, 0x9a6c9329ac4bc9b5, UINT64_MAX, input);
}
