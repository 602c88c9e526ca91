#include "store/clock.h"

#include "base/problem.h"
#include "base/timestamp.h"
#include "store/store.h"

#include <time.h>

static int64_t fixed, advance;

void clock_start(int64_t fixed_at)
{
    fixed = fixed_at;
    store_begin_read();
    advance = get_int(store_get(TABLE_META, "clock-advance"), "");
    store_abort();
}

int64_t clock_now(void)
{
    return (fixed ? fixed : time(NULL)) + advance;
}

bool clock_is_held(void)
{
    return fixed;
}

bool clock_advance(int64_t seconds)
{
    if (seconds > LAST_TIMESTAMP - DAY - clock_now())
        return problem("the clock cannot pass the year 9999");

    store_begin_write();
    store_put(TABLE_META, "clock-advance", json_integer(advance + seconds));
    if (!store_commit())
        return false;
    advance += seconds;
    return true;
}
