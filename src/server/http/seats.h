/* The limit on connections. When every seat is taken, a newcomer gets the seat of whoever has
 * waited longest without finishing a request, so idle and dribbling clients lock nobody out. */
#ifndef RT_SERVER_HTTP_SEATS_H
#define RT_SERVER_HTTP_SEATS_H

#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/queue.h>

/* Connections accepted past the limit, to be told of it or to wait for an evicted one to close. */
enum { RT_SPARE_SEATS = 64 };

typedef struct rt_seat {
    int fd;
    bool is_spare; /* its request must be refused */
    bool is_evicted;
    _Atomic int64_t waiting_since; /* INT64_MAX while it is held */
    LIST_ENTRY(rt_seat) link;
} rt_seat;

typedef struct {
    pthread_mutex_t mutex;
    LIST_HEAD(, rt_seat) taken;
    size_t count, limit;
} rt_seats;

void rt_seats_init(rt_seats *seats, size_t limit);
void rt_seats_destroy(rt_seats *seats);

/* fd must stay open until rt_seat_leave. */
void rt_seat_take(rt_seats *seats, rt_seat *seat, int fd);
void rt_seat_leave(rt_seats *seats, rt_seat *seat);

/* A held seat is never taken away. Releasing it starts its wait anew. */
void rt_seat_hold(rt_seat *seat);
void rt_seat_release(rt_seat *seat);

#endif
