// SDL is loaded when a window opens, and is not linked: the program starts on machines without it, and other
// commands do not wait for the fifty libraries that it brings.

#include "view/window.h"

#include <SDL.h>
#include <dlfcn.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

// clang-format off
#define SDL_FUNCTIONS(X)                                                                                     \
    X(CreateRenderer) X(CreateTexture) X(CreateWindow) X(DestroyRenderer) X(DestroyTexture) X(DestroyWindow) \
    X(GL_GetCurrentContext) X(GL_GetProcAddress) X(GetCurrentVideoDriver) X(GetDisplayDPI)                   \
    X(GetDisplayUsableBounds) X(GetError) X(GetRendererOutputSize) X(GetWindowDisplayIndex)                  \
    X(GetWindowFlags) X(GetWindowSize) X(HideWindow) X(Init) X(PollEvent) X(PushEvent) X(Quit) X(RenderCopy) \
    X(RenderFillRect) X(RenderPresent) X(SetClipboardText) X(SetHint) X(SetRenderDrawBlendMode)              \
    X(SetRenderDrawColor) X(SetTextureAlphaMod) X(SetTextureBlendMode) X(SetTextureColorMod)                 \
    X(SetTextureScaleMode) X(SetWindowFullscreen) X(UpdateTexture) X(WaitEventTimeout)
// clang-format on

typedef struct Sdl {
#define DECLARE(name) typeof(SDL_##name) *(name);
    SDL_FUNCTIONS(DECLARE) // NOLINT(readability-identifier-naming): the names are SDL's
#undef DECLARE
} Sdl;

typedef struct Texture {
    SDL_Texture *handle;
    int width, height;
} Texture;

struct Window {
    Sdl sdl;
    SDL_Window *handle;
    SDL_Renderer *renderer;
    Texture textures[LAYER_COUNT];
    atomic_bool rung; // a ring is waiting among the events
    Event held;       // the pointer and the modifiers, as of the last event

    Quad *shown;
    size_t shown_count;
    bool damaged; // the window must be drawn again, even from the same quads
    bool failed;
};

// ---- Opening ----

// The library is never unloaded, since the drivers that it loads leave handlers to be run at exit.
static bool load_sdl(Sdl *sdl, IsomarchError *error) {
    static const struct {
        const char *name;
        size_t offset;
    } functions[] = {
#define LOCATE(name) {"SDL_" #name, offsetof(Sdl, name)},
        SDL_FUNCTIONS(LOCATE)
#undef LOCATE
    };
    void *library = dlopen("libSDL2-2.0.so.0", RTLD_NOW | RTLD_LOCAL);
    if (!library)
        return report_error(error, "the window needs SDL2 (on Debian, libsdl2-2.0-0): %s", dlerror());
    for (size_t i = 0; i < COUNT_OF(functions); i++) {
        void *address = dlsym(library, functions[i].name);
        if (!address) return report_error(error, "the window needs a newer SDL2, with %s", functions[i].name);
        memcpy((char *)sdl + functions[i].offset, &address, sizeof address);
    }
    return true;
}

static bool driver_is(const Sdl *sdl, const char *name) {
    return strcmp(sdl->GetCurrentVideoDriver(), name) == 0;
}

static bool start_video(const Sdl *sdl, IsomarchError *error) {
    // SDL's defaults suit a full-screen game, not a tool beside an editor.
    sdl->SetHint(SDL_HINT_NO_SIGNAL_HANDLERS, "1");
    sdl->SetHint(SDL_HINT_VIDEO_ALLOW_SCREENSAVER, "1");
    sdl->SetHint(SDL_HINT_VIDEO_X11_NET_WM_BYPASS_COMPOSITOR, "0");
    sdl->SetHint(SDL_HINT_MOUSE_FOCUS_CLICKTHROUGH, "1");
    if (sdl->Init(SDL_INIT_VIDEO) != 0)
        return report_error(error, "cannot open a window: %s", sdl->GetError());
    // With no display SDL falls back on a driver that shows nothing.
    if (!getenv("SDL_VIDEODRIVER") && (driver_is(sdl, "offscreen") || driver_is(sdl, "dummy")))
        return report_error(error, "cannot open a window: there is no display; 'isomarch render' needs none");
    return true;
}

// X11 measures windows in pixels and leaves scaling to programs; other systems scale windows themselves.
static float unscaled_density(const Sdl *sdl, int display) {
    float dots = 0;
    if (!driver_is(sdl, "x11") || sdl->GetDisplayDPI(display, nullptr, nullptr, &dots) != 0) return 1;
    return (float)clamp(floorf(dots / 96 * 4) / 4, 1, 4);
}

static void choose_size(const Sdl *sdl, int *width, int *height) {
    double scale = unscaled_density(sdl, 0);
    SDL_Rect room;
    if (sdl->GetDisplayUsableBounds(0, &room) == 0)
        scale = fmin(scale, 0.9 * fmin(room.w / 1280.0, room.h / 720.0));
    *width = (int)(1280 * scale);
    *height = (int)(720 * scale);
}

static bool opengl_is_emulated(const Sdl *sdl) {
    enum { GL_RENDERER = 0x1f01 };
    void *address = sdl->GL_GetCurrentContext() ? sdl->GL_GetProcAddress("glGetString") : nullptr;
    const char *(*get_string)(unsigned) = nullptr;
    memcpy(&get_string, &address, sizeof address);
    const char *name = get_string ? get_string(GL_RENDERER) : nullptr;
    return name && (strstr(name, "llvmpipe") || strstr(name, "softpipe"));
}

// Without a GPU the scene needs every core, and SDL's own drawing takes less of them than emulated OpenGL.
// Only on X11 can SDL show that drawing without OpenGL.
static SDL_Renderer *create_renderer(const Sdl *sdl, SDL_Window *handle) {
    SDL_Renderer *renderer = sdl->CreateRenderer(handle, -1, SDL_RENDERER_PRESENTVSYNC);
    if (!renderer || !driver_is(sdl, "x11") || getenv(SDL_HINT_RENDER_DRIVER) || !opengl_is_emulated(sdl))
        return renderer;
    sdl->DestroyRenderer(renderer);
    sdl->SetHint(SDL_HINT_FRAMEBUFFER_ACCELERATION, "0");
    return sdl->CreateRenderer(handle, -1, SDL_RENDERER_SOFTWARE);
}

static bool open_window(Window *window, const char *title, int width, int height, IsomarchError *error) {
    const Sdl *sdl = &window->sdl;
    if (!start_video(sdl, error)) return false;
    if (width == 0) choose_size(sdl, &width, &height);
    window->handle = sdl->CreateWindow(title, SDL_WINDOWPOS_UNDEFINED, SDL_WINDOWPOS_UNDEFINED, width, height,
                                       SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI);
    if (window->handle) window->renderer = create_renderer(sdl, window->handle);
    return window->renderer || report_error(error, "cannot open a window: %s", sdl->GetError());
}

Window *window_create(const char *title, int width, int height, IsomarchError *error) {
    Sdl sdl;
    if (!load_sdl(&sdl, error)) return nullptr;
    Window *window = allocate(sizeof *window);
    window->sdl = sdl;
    window->held.x = window->held.y = -1;
    atomic_init(&window->rung, false);
    if (open_window(window, title, width, height, error)) return window;
    window_destroy(window);
    return nullptr;
}

void window_destroy(Window *window) {
    if (window->renderer) window->sdl.DestroyRenderer(window->renderer); // and with it the textures
    if (window->handle) window->sdl.DestroyWindow(window->handle);
    window->sdl.Quit();
    free(window->shown);
    free(window);
}

// ---- Properties ----

void window_size(const Window *window, int *width, int *height) {
    if (window->sdl.GetRendererOutputSize(window->renderer, width, height) != 0 || *width < 1 || *height < 1)
        *width = *height = 1;
}

// The pixels in one of the units in which SDL reports the pointer.
static float pixel_ratio(const Window *window) {
    int width = 0, height = 0, units = 0;
    window_size(window, &width, &height);
    window->sdl.GetWindowSize(window->handle, &units, nullptr);
    return units > 0 ? (float)width / (float)units : 1;
}

float window_density(const Window *window) {
    const Sdl *sdl = &window->sdl;
    return driver_is(sdl, "x11") ? unscaled_density(sdl, sdl->GetWindowDisplayIndex(window->handle))
                                 : pixel_ratio(window);
}

void window_toggle_fullscreen(Window *window) {
    bool full = window->sdl.GetWindowFlags(window->handle) & SDL_WINDOW_FULLSCREEN;
    window->sdl.SetWindowFullscreen(window->handle, full ? 0 : SDL_WINDOW_FULLSCREEN_DESKTOP);
}

void window_hide(Window *window) { window->sdl.HideWindow(window->handle); }

void window_set_clipboard(Window *window, const char *text) { window->sdl.SetClipboardText(text); }

// ---- Events ----

static void ring(void *user) {
    Window *window = user;
    if (!atomic_exchange(&window->rung, true)) window->sdl.PushEvent(&(SDL_Event){.type = SDL_USEREVENT});
}

Doorbell window_doorbell(Window *window) { return (Doorbell){ring, window}; }

void window_wait(Window *window, double seconds) {
    window->sdl.WaitEventTimeout(nullptr, isinf(seconds) ? -1 : (int)ceil(1e3 * fmax(seconds, 0)));
}

static int translate_key(const SDL_KeyboardEvent *event) {
    static const struct {
        SDL_Scancode place;
        int key;
    } by_place[] = {
        {SDL_SCANCODE_W, 'w'},
        {SDL_SCANCODE_A, 'a'},
        {SDL_SCANCODE_S, 's'},
        {SDL_SCANCODE_D, 'd'},
        {SDL_SCANCODE_Q, 'q'},
        {SDL_SCANCODE_E, 'e'},
        {SDL_SCANCODE_0, '0'},
        {SDL_SCANCODE_LEFT, KEY_LEFT},
        {SDL_SCANCODE_RIGHT, KEY_RIGHT},
        {SDL_SCANCODE_HOME, KEY_HOME},
        {SDL_SCANCODE_UP, KEY_UP},
        {SDL_SCANCODE_DOWN, KEY_DOWN},
        {SDL_SCANCODE_LSHIFT, KEY_SHIFT},
        {SDL_SCANCODE_RSHIFT, KEY_SHIFT},
        {SDL_SCANCODE_F1, KEY_F1},
        {SDL_SCANCODE_F11, KEY_F11},
        {SDL_SCANCODE_F12, KEY_F12},
        {SDL_SCANCODE_KP_ENTER, KEY_ENTER},
    };
    SDL_Keysym key = event->keysym;
    if (event->type == SDL_KEYDOWN && (key.mod & KMOD_CTRL) && key.sym >= 'a' && key.sym <= 'z')
        return key.sym;
    if (key.scancode >= SDL_SCANCODE_1 && key.scancode <= SDL_SCANCODE_9)
        return '1' + (int)(key.scancode - SDL_SCANCODE_1);
    for (size_t i = 0; i < COUNT_OF(by_place); i++)
        if (by_place[i].place == key.scancode) return by_place[i].key;
    return key.sym;
}

// Follows the pointer and the modifiers event by event, since SDL's own state runs ahead of its queue.
static void track(Window *window, const SDL_Event *source) {
    Event *held = &window->held;
    if (source->type == SDL_MOUSEMOTION) {
        float ratio = pixel_ratio(window);
        held->x = ratio * (float)source->motion.x;
        held->y = ratio * (float)source->motion.y;
    } else if (source->type == SDL_KEYDOWN || source->type == SDL_KEYUP) {
        held->shift = source->key.keysym.mod & KMOD_SHIFT;
        held->control = source->key.keysym.mod & KMOD_CTRL;
    } else if (source->type == SDL_USEREVENT) {
        atomic_store(&window->rung, false);
    } else if (source->type == SDL_WINDOWEVENT) {
        window->damaged = true;
    }
}

static EventKind translate(const SDL_Event *source, Event *event) {
    switch (source->type) {
    case SDL_QUIT: return EVENT_QUIT;
    case SDL_WINDOWEVENT:
        return source->window.event == SDL_WINDOWEVENT_FOCUS_LOST ? EVENT_FOCUS_LOST : EVENT_NONE;
    case SDL_MOUSEMOTION: return EVENT_MOVE;
    case SDL_MOUSEWHEEL: event->wheel = source->wheel.preciseY; return EVENT_WHEEL;
    case SDL_TEXTINPUT: memcpy(event->text, source->text.text, sizeof event->text); return EVENT_TEXT;
    case SDL_MOUSEBUTTONDOWN:
    case SDL_MOUSEBUTTONUP:
        if (source->button.button > SDL_BUTTON_RIGHT) return EVENT_NONE;
        event->button = (Button)source->button.button;
        event->double_click = source->button.clicks == 2;
        return source->button.state == SDL_PRESSED ? EVENT_PRESS : EVENT_RELEASE;
    case SDL_KEYDOWN:
    case SDL_KEYUP:
        event->key = translate_key(&source->key);
        event->repeat = source->key.repeat;
        return source->key.state == SDL_PRESSED ? EVENT_KEY_DOWN : EVENT_KEY_UP;
    default: return EVENT_NONE;
    }
}

bool window_poll(Window *window, Event *event) {
    static_assert(BUTTON_LEFT == SDL_BUTTON_LEFT && BUTTON_RIGHT == SDL_BUTTON_RIGHT, "buttons are cast");
    SDL_Event source;
    while (window->sdl.PollEvent(&source)) {
        track(window, &source);
        *event = window->held;
        event->kind = translate(&source, event);
        if (event->kind != EVENT_NONE) return true;
    }
    return false;
}

// ---- Drawing ----

static void create_texture(Window *window, LayerName name, int width, int height) {
    const Sdl *sdl = &window->sdl;
    Texture *texture = &window->textures[name];
    if (texture->handle) sdl->DestroyTexture(texture->handle);
    *texture = (Texture){
        sdl->CreateTexture(window->renderer, SDL_PIXELFORMAT_RGBA32, SDL_TEXTUREACCESS_STATIC, width, height),
        width, height};
    if (!texture->handle) return;
    sdl->SetTextureBlendMode(texture->handle, name == LAYER_ATLAS ? SDL_BLENDMODE_BLEND : SDL_BLENDMODE_NONE);
    sdl->SetTextureScaleMode(texture->handle,
                             name == LAYER_PREVIEW ? SDL_ScaleModeLinear : SDL_ScaleModeNearest);
}

void window_upload(Window *window, LayerName name, Layer *layer) {
    if (layer->changed_bottom == 0) return;
    const Texture *texture = &window->textures[name];
    if (texture->width != layer->width || texture->height != layer->height)
        create_texture(window, name, layer->width, layer->height);
    SDL_Rect rows = {0, layer->changed_top, layer->width, layer->changed_bottom - layer->changed_top};
    const uint8_t *pixels = layer->pixels + (size_t)4 * rows.w * rows.y;
    window->failed |=
        !texture->handle || window->sdl.UpdateTexture(texture->handle, &rows, pixels, 4 * rows.w) != 0;
    window->damaged = true;
    layer->changed_top = layer->changed_bottom = 0;
}

static SDL_Rect rectangle_of(IsomarchRegion region) {
    return (SDL_Rect){region.x, region.y, region.width, region.height};
}

static void draw_quad(const Window *window, const Quad *quad) {
    const Sdl *sdl = &window->sdl;
    SDL_Rect source = rectangle_of(quad->source), place = rectangle_of(quad->place);
    uint8_t red = quad->color >> 24, green = quad->color >> 16, blue = quad->color >> 8, alpha = quad->color;
    if (quad->layer == LAYER_NONE) {
        sdl->SetRenderDrawBlendMode(window->renderer,
                                    alpha == 255 ? SDL_BLENDMODE_NONE : SDL_BLENDMODE_BLEND);
        sdl->SetRenderDrawColor(window->renderer, red, green, blue, alpha);
        sdl->RenderFillRect(window->renderer, &place);
        return;
    }
    SDL_Texture *texture = window->textures[quad->layer].handle;
    sdl->SetTextureColorMod(texture, red, green, blue);
    sdl->SetTextureAlphaMod(texture, alpha);
    sdl->RenderCopy(window->renderer, texture, &source, &place);
}

bool window_present(Window *window, const Canvas *canvas, IsomarchError *error) {
    if (window->failed) return report_error(error, "cannot show the picture: %s", window->sdl.GetError());
    size_t size = canvas->count * sizeof *canvas->quads;
    bool same = canvas->count == window->shown_count && memcmp(canvas->quads, window->shown, size) == 0;
    if (same && !window->damaged) return true;
    for (size_t i = 0; i < canvas->count; i++) draw_quad(window, &canvas->quads[i]);
    window->sdl.RenderPresent(window->renderer);
    window->shown = memcpy(reallocate(window->shown, size), canvas->quads, size);
    window->shown_count = canvas->count;
    window->damaged = false;
    return true;
}
