/* Wayland never says that a window is minimised or covered. It only stops asking for frames, and a swap that waits for
 * vertical sync then waits for ever. So the window swaps at once, and waits for that request among its other events. */
#pragma once

#include <stdbool.h>

struct GLFWwindow;

typedef struct {
    struct wl_surface *surface;  /* NULL on X11 */
    struct wl_callback *awaited; /* the compositor's request for the next frame, until it comes */
} wayland_pacer;

/* Returns whether the window is on Wayland. */
bool wayland_attach(wayland_pacer *self, struct GLFWwindow *handle);
/* Call it before each swap. */
void wayland_await_frame(wayland_pacer *self);
/* Stops waiting. */
void wayland_release(wayland_pacer *self);
