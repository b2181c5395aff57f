#include "cli/interrupt.h"

#include "base/clock.h"

#include <errno.h>
#include <math.h>
#include <poll.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/eventfd.h>

static atomic_bool interrupted;
static atomic_int wake_fd = -1; /* any thread may get the signal, so it must wake the sleeper */

static void on_signal(int number)
{
    (void)number;
    int saved = errno;
    interrupted = true;
    eventfd_write(wake_fd, 1);
    errno = saved;
}

void rt_interrupt_catch(void)
{
    wake_fd = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
    struct sigaction action = {.sa_handler = on_signal, .sa_flags = SA_RESTART};
    sigaction(SIGTERM, &action, NULL);
    if (signal(SIGHUP, SIG_IGN) != SIG_IGN) /* but not under nohup */
        sigaction(SIGHUP, &action, NULL);
    action.sa_flags |= (int)SA_RESETHAND;
    sigaction(SIGINT, &action, NULL);
}

bool rt_interrupted(void)
{
    return interrupted;
}

bool rt_sleep(double seconds)
{
    struct pollfd wake = {.fd = wake_fd, .events = POLLIN};
    while (!interrupted && poll(&wake, 1, seconds < 0 ? -1 : (int)(seconds * 1000)) != 0)
        continue;
    return !interrupted;
}

bool rt_back_off(unsigned retry)
{
    double jitter = (double)(rt_now_ns() % 1009) / 1009;
    return rt_sleep(fmin(0.5 * exp2(retry), 20) * (0.5 + jitter));
}
