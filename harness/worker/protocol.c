// Whole messages over a stream socket.
#include "protocol.h"

#include <errno.h>
#include <sys/socket.h>
#include <unistd.h>

bool send_message(int channel, const void *message, size_t bytes) {
    for (size_t done = 0; done < bytes;) {
        const ssize_t sent =
            TEMP_FAILURE_RETRY(send(channel, (const char *)message + done, bytes - done, MSG_NOSIGNAL));
        if (sent <= 0)
            return false;
        done += (size_t)sent;
    }
    return true;
}

bool receive_message(int channel, void *message, size_t bytes) {
    while (bytes > 0) {
        const ssize_t received = TEMP_FAILURE_RETRY(read(channel, message, bytes));
        if (received <= 0)
            return false;
        message = (char *)message + received;
        bytes -= (size_t)received;
    }
    return true;
}
