#include "server/http/seats.h"

#include "base/clock.h"

#include <sys/socket.h>

/* A client that waited less than this is busy, not slow. */
static const int64_t patience_ns = 1000000000;

void rt_seats_init(rt_seats *seats, size_t limit)
{
    pthread_mutex_init(&seats->mutex, NULL);
    LIST_INIT(&seats->taken);
    seats->count = 0;
    seats->limit = limit;
}

void rt_seats_destroy(rt_seats *seats)
{
    pthread_mutex_destroy(&seats->mutex);
}

/* Evicts the seat that has waited longest, if its wait began before `before`. */
static bool evict(rt_seats *seats, int64_t before)
{
    rt_seat *oldest = NULL;
    for (rt_seat *seat = LIST_FIRST(&seats->taken); seat; seat = LIST_NEXT(seat, link)) {
        int64_t since = atomic_load_explicit(&seat->waiting_since, memory_order_relaxed);
        if (since < before) {
            before = since;
            oldest = seat;
        }
    }
    if (!oldest)
        return false;
    shutdown(oldest->fd, SHUT_RDWR); /* its own event loop then closes it */
    oldest->is_evicted = true;
    LIST_REMOVE(oldest, link);
    seats->count--;
    return true;
}

void rt_seat_take(rt_seats *seats, rt_seat *seat, int fd)
{
    seat->fd = fd;
    rt_seat_release(seat);
    pthread_mutex_lock(&seats->mutex);
    if (seats->count >= seats->limit) {
        /* Silent clients must not fill the spare seats as well. */
        bool crowded = seats->count >= seats->limit + RT_SPARE_SEATS / 2;
        seat->is_spare = !evict(seats, rt_now_ns() - (crowded ? 0 : patience_ns));
    }
    LIST_INSERT_HEAD(&seats->taken, seat, link);
    seats->count++;
    pthread_mutex_unlock(&seats->mutex);
}

void rt_seat_leave(rt_seats *seats, rt_seat *seat)
{
    pthread_mutex_lock(&seats->mutex);
    if (!seat->is_evicted) {
        LIST_REMOVE(seat, link);
        seats->count--;
    }
    pthread_mutex_unlock(&seats->mutex);
}

void rt_seat_hold(rt_seat *seat)
{
    atomic_store_explicit(&seat->waiting_since, INT64_MAX, memory_order_relaxed);
}

void rt_seat_release(rt_seat *seat)
{
    atomic_store_explicit(&seat->waiting_since, rt_now_ns(), memory_order_relaxed);
}
