#include "terminal/screen.h"

#include "io/process.h"

#include <langinfo.h>
#include <locale.h>
#include <math.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <termios.h>
#include <unistd.h>

#define NCURSES_NOMACROS
#define NCURSES_WIDECHAR 1
#define box curses_box /* ours is a rectangle */
#include <curses.h>
#undef box

/* Presses, drags and then all motion, each replacing the last where the terminal has it; and reports in SGR form. */
#define MOUSE_ON "\033[?1000h\033[?1002h\033[?1003h\033[?1006h"
#define MOUSE_OFF "\033[?1006l\033[?1003l\033[?1002l\033[?1000l"
#define DIRECT_COLOURS (1 << 24)
#define LONGEST_SIDE 2000

static const int own_signals[] = {SIGWINCH, SIGTSTP, SIGCONT, SIGQUIT};

static struct {
    SCREEN *curses;
    bool ascii;
    int colours; /* 0, 8, 256 or DIRECT_COLOURS */
    struct sigaction before[COUNT_OF(own_signals)];
    volatile sig_atomic_t came[NSIG];
    struct termios shell_modes;
    char shell_codes[256];
    process_cleanup cleanup;
} screen;

static const char *setting(const char *name) {
    const char *value = getenv(name);
    return value ? value : "";
}

/* Only LC_CTYPE, so that numbers keep their point. ssh often passes on a UTF-8 locale that this machine lacks. */
static bool choose_utf8(void) {
    const char *named = *setting("LC_ALL") ? "LC_ALL" : *setting("LC_CTYPE") ? "LC_CTYPE" : "LANG";
    if (!setlocale(LC_CTYPE, "") && (strcasestr(setting(named), "utf-8") || strcasestr(setting(named), "utf8")))
        setlocale(LC_CTYPE, "C.UTF-8");
    return strcmp(nl_langinfo(CODESET), "UTF-8") == 0;
}

static void note_signal(int number) {
    screen.came[number] = 1;
}

static void send_mode(const char *codes) {
    fputs(codes, stdout);
    fflush(stdout);
}

static void restore_signals(void) {
    for (int i = 0; i < COUNT_OF(own_signals); i++)
        sigaction(own_signals[i], &screen.before[i], NULL);
}

/* A terminal too new for this machine's database is nearly always like xterm. */
static SCREEN *start_curses(void) {
    const char *names[] = {setting("TERM"), "xterm-256color", "vt100"};
    SCREEN *started = NULL;
    for (int i = 0; i < COUNT_OF(names) && *names[0] && !started; i++)
        started = newterm(names[i], stdout, stdin);
    return started;
}

/* Ctrl-S, meant for the editor next door, would freeze the screen. */
static void ignore_flow_control(void) {
    struct termios modes;
    if (tcgetattr(STDIN_FILENO, &modes) != 0)
        return;
    modes.c_iflag &= ~(tcflag_t)IXON;
    tcsetattr(STDIN_FILENO, TCSANOW, &modes);
}

/* For a process that is ended in the middle of a frame, when ncurses cannot be called. */
static void restore_shell(void *context) {
    (void)context;
    tcsetattr(STDIN_FILENO, TCSANOW, &screen.shell_modes);
    if (write(STDOUT_FILENO, screen.shell_codes, strlen(screen.shell_codes)) > 0)
        tcflush(STDIN_FILENO, TCIFLUSH);
}

static const char *code_for(const char *capability) {
    const char *code = tigetstr(capability);
    return code && !strchr(code, '$') ? code : ""; /* $ asks for a delay */
}

pnd_status screen_open(pnd_error *error) {
    if (!isatty(STDIN_FILENO) || !isatty(STDOUT_FILENO))
        return FAIL(error, PND_UNSUPPORTED, "there is no terminal here; try `pendula run`, `render` or `web` instead");
    screen.ascii = !choose_utf8() || strcmp(setting("TERM"), "linux") == 0; /* the console's fonts lack braille */
    for (int i = 0; i < COUNT_OF(own_signals); i++) /* first, so that ncurses leaves them alone */
        sigaction(own_signals[i], &(struct sigaction){.sa_handler = note_signal, .sa_flags = SA_RESTART},
                  &screen.before[i]);
    use_tioctl(true);
    tcgetattr(STDIN_FILENO, &screen.shell_modes);
    screen.curses = start_curses();
    if (!screen.curses || !tigetstr("cup")) {
        screen_close();
        return FAIL(error, PND_UNSUPPORTED,
                    "this terminal (TERM=%s) cannot move its cursor; set TERM, or try `pendula run`, `render` or `web`",
                    setting("TERM"));
    }
    snprintf(screen.shell_codes, sizeof screen.shell_codes, MOUSE_OFF "%s%s%s", code_for("sgr0"), code_for("cnorm"),
             code_for("rmcup"));
    process_add_cleanup(&screen.cleanup, restore_shell, NULL);
    cbreak();
    noecho();
    nonl();
    typeahead(-1);
    curs_set(0);
    leaveok(stdscr, true);
    ignore_flow_control();
    def_prog_mode();
    screen.colours = 0;
    if (!*setting("NO_COLOR") && has_colors() && start_color() == OK && use_default_colors() == OK)
        screen.colours = COLORS >= DIRECT_COLOURS ? DIRECT_COLOURS : COLORS >= 256 && COLOR_PAIRS > 256 ? 256 : 8;
    send_mode(MOUSE_ON);
    return PND_OK;
}

void screen_close(void) {
    if (screen.curses) {
        if (tigetstr("cup"))
            send_mode(MOUSE_OFF);
        flushinp(); /* mouse reports that would land in the shell */
        endwin();
        delscreen(screen.curses);
        screen.curses = NULL;
    }
    process_remove_cleanup(&screen.cleanup);
    restore_signals();
}

bool screen_fit(grid *page) {
    page->ascii = screen.ascii;
    return grid_resize(page, within(COLS, 1, LONGEST_SIDE), within(LINES, 1, LONGEST_SIDE));
}

/* ---- Colours ---- */

static int channel(colour of, int index) {
    return (int)(of >> (24 - 8 * index) & 255);
}

/* The nearest of xterm's 6 by 6 by 6 cube and 24 greys. A wrong tint shows more than a missing one. */
static int among_256(colour wanted) {
    int grey = within(((channel(wanted, 0) + channel(wanted, 1) + channel(wanted, 2)) / 3 - 3) / 10, 0, 23);
    int cube = 0, cube_miss = 0, grey_miss = 0;
    for (int i = 0; i < 3; i++) {
        int value = channel(wanted, i), step = value < 48 ? 0 : value < 115 ? 1 : (value - 35) / 40;
        int from_cube = value - (step ? 55 + 40 * step : 0), from_grey = value - (8 + 10 * grey);
        cube = 6 * cube + step;
        cube_miss += from_cube * from_cube;
        grey_miss += from_grey * from_grey;
    }
    return 2 * cube_miss <= grey_miss ? 16 + cube : 232 + grey;
}

/* By hue alone. A grey is the terminal's own text colour, which shows on whatever background it has. */
static int among_8(colour wanted) {
    int red = channel(wanted, 0), green = channel(wanted, 1), blue = channel(wanted, 2);
    int most = larger(red, larger(green, blue)), least = smaller(red, smaller(green, blue));
    int middle = least + (most - least) * 2 / 5;
    return 3 * (most - least) <= most ? -1 : (red > middle) | (green > middle) << 1 | (blue > middle) << 2;
}

static int palette_index(colour wanted) {
    return screen.colours == 256 ? among_256(wanted) : larger((int)(wanted >> 8), 8); /* 0 to 7 stay named colours */
}

/* All blanks on one background look alike, and so are never sent twice. */
static void choose_look(const cell *of, attr_t *attributes, int *pair) {
    style look = of->look;
    bool many = screen.colours > 8, reversed = !many && (look.flags & CELL_MARKED);
    if (of->code == ' ' && !reversed)
        look = (style){look.paper, look.paper, 0};
    *attributes = (look.flags & CELL_BOLD ? A_BOLD : A_NORMAL) | (reversed ? A_REVERSE : A_NORMAL);
    int ink = many ? palette_index(look.ink) : screen.colours && !reversed && of->code != ' ' ? among_8(look.ink) : -1;
    *pair = ink < 0 ? 0 : larger(alloc_pair(ink, many ? palette_index(look.paper) : -1), 0);
}

/* ---- Output ---- */

bool screen_is_ready(void) {
    struct pollfd out = {STDOUT_FILENO, POLLOUT, 0};
    return poll(&out, 1, 0) != 0;
}

void screen_show(const grid *page) {
    attr_t attributes = A_NORMAL;
    int pair = 0;
    const cell *last = NULL;
    for (int i = 0; i < page->rows * page->columns; i++) {
        const cell *at = &page->cells[i];
        if (!at->code)
            continue;
        if (!last || memcmp(at, last, sizeof *at) != 0)
            choose_look(at, &attributes, &pair);
        last = at;
        cchar_t shown;
        setcchar(&shown, (wchar_t[]){(wchar_t)at->code, 0}, attributes, 0, &pair);
        mvadd_wch(i / page->columns, i % page->columns, &shown);
    }
    refresh();
}

void screen_forget(void) {
    clearok(curscr, true);
}

/* ---- Waiting ---- */

static bool take_signal(int number) {
    bool came = screen.came[number];
    screen.came[number] = 0;
    return came;
}

static void leave(void) {
    send_mode(MOUSE_OFF);
    endwin();
    struct sigaction ours;
    sigaction(SIGTSTP, &(struct sigaction){.sa_handler = SIG_DFL}, &ours);
    raise(SIGTSTP);
    sigaction(SIGTSTP, &ours, NULL);
    screen.came[SIGCONT] = 1;
}

/* In the background this stops the program again, until it is brought forward. */
static void come_back(void) {
    reset_prog_mode();
    send_mode(MOUSE_ON);
    screen.came[SIGWINCH] = 1;
}

static void follow_size(void) {
    struct winsize size;
    if (ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_row && size.ws_col)
        resize_term(smaller(size.ws_row, LONGEST_SIDE), smaller(size.ws_col, LONGEST_SIDE));
    screen_forget();
}

static bool should_end(void) {
    return process_stop_signal() || screen.came[SIGQUIT];
}

/* Signals are held back from the last look at them until the sleep has begun, so that none is slept through. */
static bool sleep_for_input(double seconds, int descriptor) {
    sigset_t all, before;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, &before);
    bool has_news = should_end();
    for (int i = 0; i < COUNT_OF(own_signals); i++)
        has_news |= screen.came[own_signals[i]];
    seconds = has_news ? 0 : fmin(fmax(seconds, 0), 3600);
    struct timespec span = {(time_t)seconds, (long)(1e9 * (seconds - floor(seconds)))};
    struct pollfd wanted[] = {{STDIN_FILENO, POLLIN, 0}, {descriptor, POLLIN, 0}};
    bool typed = ppoll(wanted, 2, &span, &before) > 0 && wanted[0].revents;
    sigprocmask(SIG_SETMASK, &before, NULL);
    return typed;
}

screen_news screen_wait(double seconds, int descriptor) {
    screen_news news = {.typed = sleep_for_input(seconds, descriptor)};
    if (take_signal(SIGTSTP))
        leave();
    if (!should_end() && take_signal(SIGCONT)) {
        come_back();
        news.typed = false;
    }
    news.ended = should_end();
    news.changed = !news.ended && take_signal(SIGWINCH);
    if (news.changed)
        follow_size();
    return news;
}
