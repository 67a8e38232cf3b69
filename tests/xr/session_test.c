// The session's life cycle, against a scripted runtime.

#include "xr/session.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>
#include <string.h>

#include <cmocka.h>

#define SESSION_TEST(test) cmocka_unit_test_setup(test, start)

typedef struct World {
    Runtime runtime;
    Session session;
    XrEventDataSessionStateChanged event; // the next, if it has a type
    int begun, ended, exits_asked;
    IsomarchError error;
} World;

static World world; // NOLINT(*-avoid-non-const-global-variables): OpenXR's calls carry nothing of ours

static XrResult poll_event(XrInstance, XrEventDataBuffer *event) {
    if (!world.event.type) return XR_EVENT_UNAVAILABLE;
    memcpy(event, &world.event, sizeof world.event);
    world.event.type = XR_TYPE_UNKNOWN;
    return XR_SUCCESS;
}

static XrResult begin_session(XrSession, const XrSessionBeginInfo *) { return world.begun++, XR_SUCCESS; }
static XrResult end_session(XrSession) { return world.ended++, XR_SUCCESS; }
static XrResult request_exit(XrSession) { return world.exits_asked++, XR_SUCCESS; }

static int start(void **) {
    world = (World){.runtime.api = {.PollEvent = poll_event,
                                    .BeginSession = begin_session,
                                    .EndSession = end_session,
                                    .RequestExitSession = request_exit},
                    .session.runtime = &world.runtime};
    return 0;
}

static bool enter(XrSessionState state) {
    world.event =
        (XrEventDataSessionStateChanged){.type = XR_TYPE_EVENT_DATA_SESSION_STATE_CHANGED, .state = state};
    return session_poll(&world.session, &world.error);
}

static void put_on() {
    for (XrSessionState state = XR_SESSION_STATE_IDLE; state <= XR_SESSION_STATE_FOCUSED; state++) {
        assert_true(enter(state));
        assert_int_equal(world.session.is_running, state >= XR_SESSION_STATE_READY);
    }
}

static void take_off() {
    assert_true(enter(XR_SESSION_STATE_VISIBLE) && enter(XR_SESSION_STATE_SYNCHRONIZED));
    assert_true(world.session.is_running && !world.session.is_over);
    assert_true(enter(XR_SESSION_STATE_STOPPING) && enter(XR_SESSION_STATE_IDLE));
    assert_false(world.session.is_running);
}

static void a_headset_may_be_taken_off_and_put_on_again(void **) {
    put_on();
    take_off();
    assert_false(world.session.is_over);
    put_on();
    assert_true(world.begun == 2 && world.ended == 1);
}

static void leaving_asks_once_and_waits_for_the_runtime(void **) {
    put_on();
    assert_true(session_leave(&world.session, &world.error) && session_leave(&world.session, &world.error));
    take_off();
    assert_true(world.session.is_over && world.exits_asked == 1 && world.ended == 1);
}

static void a_session_that_is_not_running_is_left_at_once(void **) {
    assert_true(session_leave(&world.session, &world.error));
    assert_true(world.session.is_over && !world.exits_asked);
}

static void the_runtime_may_end_the_session(void **) {
    put_on();
    take_off();
    assert_true(enter(XR_SESSION_STATE_EXITING) && world.session.is_over && !world.runtime.is_gone);
}

static void a_lost_headset_may_come_back(void **) {
    put_on();
    assert_false(enter(XR_SESSION_STATE_LOSS_PENDING));
    assert_true(world.runtime.is_gone);
}

static void a_lost_runtime_may_come_back(void **) {
    put_on();
    world.event.type = XR_TYPE_EVENT_DATA_INSTANCE_LOSS_PENDING;
    assert_false(session_poll(&world.session, &world.error));
    assert_true(world.runtime.is_gone);
}

int main() {
    const struct CMUnitTest tests[] = {
        SESSION_TEST(a_headset_may_be_taken_off_and_put_on_again),
        SESSION_TEST(leaving_asks_once_and_waits_for_the_runtime),
        SESSION_TEST(a_session_that_is_not_running_is_left_at_once),
        SESSION_TEST(the_runtime_may_end_the_session),
        SESSION_TEST(a_lost_headset_may_come_back),
        SESSION_TEST(a_lost_runtime_may_come_back),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
