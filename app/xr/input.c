// Bindings are only suggestions: a runtime fits them to other controllers, and may let the user change them.

#include "xr/input.h"

#include "live/support.h"

#include <stdio.h>

static const struct {
    const char *name, *title;
    XrActionType type;
} ACTIONS[INPUT_ACTION_COUNT] = {
    [INPUT_TRAVEL] = {"travel", "Fly", XR_ACTION_TYPE_VECTOR2F_INPUT},
    [INPUT_STEER] = {"steer", "Turn, rise and sink", XR_ACTION_TYPE_VECTOR2F_INPUT},
    [INPUT_HASTE] = {"haste", "Fly faster", XR_ACTION_TYPE_FLOAT_INPUT},
    [INPUT_ADVANCE] = {"advance", "Fly ahead", XR_ACTION_TYPE_BOOLEAN_INPUT},
    [INPUT_GROW] = {"grow", "Make the world smaller", XR_ACTION_TYPE_BOOLEAN_INPUT},
    [INPUT_SHRINK] = {"shrink", "Make the world larger", XR_ACTION_TYPE_BOOLEAN_INPUT},
    [INPUT_HOME] = {"home", "Go back to the start", XR_ACTION_TYPE_BOOLEAN_INPUT},
    [INPUT_GAZE] = {"gaze", "Gaze", XR_ACTION_TYPE_POSE_INPUT},
};

typedef struct Profile {
    const char *name, *paths[INPUT_ACTION_COUNT];
} Profile;

#define LEFT(part) "/user/hand/left/input/" part
#define RIGHT(part) "/user/hand/right/input/" part
#define TWO_HANDS(stick, squeeze, home)                                                                      \
    {[INPUT_TRAVEL] = LEFT(stick), [INPUT_STEER] = RIGHT(stick),    [INPUT_HASTE] = RIGHT("trigger/value"),  \
     [INPUT_GROW] = LEFT(squeeze), [INPUT_SHRINK] = RIGHT(squeeze), [INPUT_HOME] = RIGHT(home)}

// NOLINTBEGIN(bugprone-suspicious-missing-comma): the macros join literals
static const Profile CONTROLLERS[] = {
    {"/interaction_profiles/oculus/touch_controller", TWO_HANDS("thumbstick", "squeeze/value", "b/click")},
    {"/interaction_profiles/valve/index_controller", TWO_HANDS("thumbstick", "squeeze/force", "b/click")},
    {"/interaction_profiles/microsoft/motion_controller",
     TWO_HANDS("thumbstick", "squeeze/click", "menu/click")},
    {"/interaction_profiles/htc/vive_controller", TWO_HANDS("trackpad", "squeeze/click", "menu/click")},
    {"/interaction_profiles/khr/simple_controller",
     {[INPUT_ADVANCE] = RIGHT("select/click"), [INPUT_HOME] = LEFT("select/click")}},
};
// NOLINTEND(bugprone-suspicious-missing-comma)
static const Profile EYE_TRACKER = {"/interaction_profiles/ext/eye_gaze_interaction",
                                    {[INPUT_GAZE] = "/user/eyes_ext/input/gaze_ext/pose"}};

static XrResult create_actions(Input *input) {
    const Runtime *runtime = input->session->runtime;
    XrActionSetCreateInfo set = {.type = XR_TYPE_ACTION_SET_CREATE_INFO,
                                 .actionSetName = "flight",
                                 .localizedActionSetName = "Flight"};
    XrResult result = runtime->api.CreateActionSet(runtime->instance, &set, &input->set);
    for (int i = 0; !result && i < INPUT_ACTION_COUNT; i++) {
        XrActionCreateInfo info = {.type = XR_TYPE_ACTION_CREATE_INFO, .actionType = ACTIONS[i].type};
        snprintf(info.actionName, sizeof info.actionName, "%s", ACTIONS[i].name);
        snprintf(info.localizedActionName, sizeof info.localizedActionName, "%s", ACTIONS[i].title);
        result = runtime->api.CreateAction(input->set, &info, &input->actions[i]);
    }
    return result;
}

static XrResult suggest(const Input *input, const Profile *profile) {
    const Runtime *runtime = input->session->runtime;
    XrActionSuggestedBinding bindings[INPUT_ACTION_COUNT];
    XrInteractionProfileSuggestedBinding suggestion = {.type = XR_TYPE_INTERACTION_PROFILE_SUGGESTED_BINDING,
                                                       .suggestedBindings = bindings};
    XrResult result =
        runtime->api.StringToPath(runtime->instance, profile->name, &suggestion.interactionProfile);
    for (int i = 0; !result && i < INPUT_ACTION_COUNT; i++) {
        if (!profile->paths[i]) continue;
        XrActionSuggestedBinding *binding = &bindings[suggestion.countSuggestedBindings++];
        binding->action = input->actions[i];
        result = runtime->api.StringToPath(runtime->instance, profile->paths[i], &binding->binding);
    }
    return result ? result : runtime->api.SuggestInteractionProfileBindings(runtime->instance, &suggestion);
}

static XrResult follow_gaze(Input *input) {
    XrActionSpaceCreateInfo info = {.type = XR_TYPE_ACTION_SPACE_CREATE_INFO,
                                    .action = input->actions[INPUT_GAZE],
                                    .poseInActionSpace.orientation.w = 1};
    XrResult result = suggest(input, &EYE_TRACKER);
    return result ? result
                  : input->session->runtime->api.CreateActionSpace(input->session->handle, &info,
                                                                   &input->gaze_space);
}

bool input_open(Input *input, Session *session, IsomarchError *error) {
    Runtime *runtime = session->runtime;
    *input = (Input){.session = session};
    XrSessionActionSetsAttachInfo attach = {
        .type = XR_TYPE_SESSION_ACTION_SETS_ATTACH_INFO, .countActionSets = 1, .actionSets = &input->set};
    XrResult result = create_actions(input);
    for (size_t i = 0; !result && i < COUNT_OF(CONTROLLERS); i++) result = suggest(input, &CONTROLLERS[i]);
    if (!result && runtime->tracks_gaze) result = follow_gaze(input);
    if (!result) result = runtime->api.AttachSessionActionSets(session->handle, &attach);
    return runtime_check(runtime, result, "setting up the controllers", error);
}

// An action that cannot be read is at rest. Whatever is wrong, the next frame's calls will say so.
#define DEFINE_READER(name, Value, Kind, TYPE)                                                               \
    static Value name(const Input *input, InputAction action) {                                              \
        XrActionStateGetInfo info = {.type = XR_TYPE_ACTION_STATE_GET_INFO,                                  \
                                     .action = input->actions[action]};                                      \
        XrActionState##Kind state = {.type = XR_TYPE_ACTION_STATE_##TYPE};                                   \
        input->session->runtime->api.GetActionState##Kind(input->session->handle, &info, &state);            \
        return state.currentState;                                                                           \
    }

DEFINE_READER(read_stick, XrVector2f, Vector2f, VECTOR2F)
DEFINE_READER(read_trigger, float, Float, FLOAT)
DEFINE_READER(read_button, bool, Boolean, BOOLEAN)

bool input_read(const Input *input, Controls *controls, IsomarchError *error) {
    Runtime *runtime = input->session->runtime;
    XrActionsSyncInfo sync = {.type = XR_TYPE_ACTIONS_SYNC_INFO,
                              .countActiveActionSets = 1,
                              .activeActionSets = &(XrActiveActionSet){.actionSet = input->set}};
    if (!runtime_check(runtime, runtime->api.SyncActions(input->session->handle, &sync),
                       "reading the controllers", error))
        return false;
    *controls = (Controls){.travel = read_stick(input, INPUT_TRAVEL),
                           .steer = read_stick(input, INPUT_STEER),
                           .haste = read_trigger(input, INPUT_HASTE),
                           .advance = read_button(input, INPUT_ADVANCE),
                           .grow = read_button(input, INPUT_GROW),
                           .shrink = read_button(input, INPUT_SHRINK),
                           .go_home = read_button(input, INPUT_HOME)};
    return true;
}

bool input_find_gaze(const Input *input, XrTime time, XrQuaternionf *gaze) {
    const Session *session = input->session;
    XrSpaceLocation location = {.type = XR_TYPE_SPACE_LOCATION};
    if (input->gaze_space)
        session->runtime->api.LocateSpace(input->gaze_space, session->room, time, &location);
    *gaze = location.pose.orientation;
    return location.locationFlags & XR_SPACE_LOCATION_ORIENTATION_VALID_BIT;
}
