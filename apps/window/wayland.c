#include "window/wayland.h"

#include <dlfcn.h>
#include <wayland-client.h>

bool wayland_attach(wayland_pacer *self, struct GLFWwindow *handle) {
    /* Only a GLFW with Wayland has this function, and the one at run time need not be the one that was linked. */
    struct wl_surface *(*surface_of)(struct GLFWwindow *) = dlsym(RTLD_DEFAULT, "glfwGetWaylandWindow");
    self->surface = surface_of ? surface_of(handle) : NULL;
    return self->surface;
}

void wayland_release(wayland_pacer *self) {
    if (self->awaited)
        wl_callback_destroy(self->awaited);
    self->awaited = NULL;
}

static void on_frame(void *self, struct wl_callback *callback, uint32_t time) {
    (void)callback, (void)time;
    wayland_release(self);
}

void wayland_await_frame(wayland_pacer *self) {
    static const struct wl_callback_listener listener = {on_frame};
    if (self->surface && !self->awaited && (self->awaited = wl_surface_frame(self->surface)))
        wl_callback_add_listener(self->awaited, &listener, self);
}
