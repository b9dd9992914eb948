#include "livecode/wire.h"

#include <errno.h>
#include <sys/socket.h>
#include <sys/uio.h>

#define LARGEST_BODY ((uint32_t)64 << 20)

typedef struct {
    uint32_t kind, size;
} header;

bool wire_send(int socket, wire_kind kind, const void *body, size_t size) {
    header head = {kind, (uint32_t)size};
    struct iovec parts[] = {{&head, sizeof head}, {(void *)body, size}};
    while (parts[0].iov_len + parts[1].iov_len > 0) {
        ssize_t sent = sendmsg(socket, &(struct msghdr){.msg_iov = parts, .msg_iovlen = 2}, MSG_NOSIGNAL);
        if (sent < 0 && errno != EINTR)
            return false;
        for (int i = 0; i < 2 && sent > 0; i++) {
            size_t taken = (size_t)sent < parts[i].iov_len ? (size_t)sent : parts[i].iov_len;
            parts[i].iov_base = (char *)parts[i].iov_base + taken;
            parts[i].iov_len -= taken;
            sent -= (ssize_t)taken;
        }
    }
    return true;
}

static bool receive_exactly(int socket, void *bytes, size_t size) {
    for (size_t done = 0; done < size;) {
        ssize_t got = recv(socket, (char *)bytes + done, size - done, 0);
        if (got == 0 || (got < 0 && errno != EINTR))
            return false;
        done += got > 0 ? (size_t)got : 0;
    }
    return true;
}

bool wire_receive(int socket, wire_kind *kind, text *body) {
    header head;
    if (!receive_exactly(socket, &head, sizeof head) || head.kind > WIRE_LOST || head.size > LARGEST_BODY)
        return false;
    *kind = (wire_kind)head.kind;
    text_clear(body);
    while (head.size > 0) {
        char chunk[4096];
        uint32_t size = head.size < sizeof chunk ? head.size : sizeof chunk;
        if (!receive_exactly(socket, chunk, size))
            return false;
        text_append_bytes(body, chunk, size);
        head.size -= size;
    }
    return !body->failed;
}
