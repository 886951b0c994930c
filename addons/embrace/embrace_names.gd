class_name EmbraceNames
extends RefCounted
## The names that Embrace's signals and methods give, as constants that the editor completes.

## Of [method ActiveRagdoll.get_state].
const STATE_STANDING: StringName = &"standing"
const STATE_STAGGERING: StringName = &"staggering"
const STATE_FALLEN: StringName = &"fallen"
const STATE_GETTING_UP: StringName = &"getting_up"

## Of [method HugDetector.get_style].
const STYLE_FRONT: StringName = &"front"
const STYLE_SIDE: StringName = &"side"
const STYLE_BEHIND: StringName = &"behind"
const STYLE_ONE_ARM: StringName = &"one_arm"

## Within a hug, and outside one.
const GESTURE_HOLD: StringName = &"hold"
const GESTURE_RUB: StringName = &"rub"
const GESTURE_PAT: StringName = &"pat"
const GESTURE_SQUEEZE: StringName = &"squeeze"
const GESTURE_REST: StringName = &"rest"
const GESTURE_STROKE: StringName = &"stroke"
const GESTURE_POKE: StringName = &"poke"
const GESTURE_PUSH: StringName = &"push"
const GESTURE_SLAP: StringName = &"slap"

## Of [signal TouchInteraction.finished].
const OUTCOME_COMPLETED: StringName = &"completed"
const OUTCOME_STOPPED: StringName = &"stopped"
const OUTCOME_TARGET_LOST: StringName = &"target_lost"
const OUTCOME_BLOCKED: StringName = &"blocked"
const OUTCOME_NOT_ALLOWED: StringName = &"not_allowed"

## Of [signal TouchInteraction.refused].
const REFUSAL_UNKNOWN_TOUCH: StringName = &"unknown_touch"
const REFUSAL_UNKNOWN_ZONE: StringName = &"unknown_zone"
const REFUSAL_MISSING_ZONE: StringName = &"missing_zone"
const REFUSAL_MISSING_PART: StringName = &"missing_part"
const REFUSAL_BAD_TARGET: StringName = &"bad_target"
const REFUSAL_NO_BODY: StringName = &"no_body"
const REFUSAL_NOT_STANDING: StringName = &"not_standing"
const REFUSAL_TOO_FAR: StringName = &"too_far"
const REFUSAL_OUT_OF_REACH: StringName = &"out_of_reach"
const REFUSAL_JOINT_LIMIT: StringName = &"joint_limit"
const REFUSAL_NO_ROOM: StringName = &"no_room"
const REFUSAL_HAND_BEARS_WEIGHT: StringName = &"hand_bears_weight"
const REFUSAL_HANDS_FULL: StringName = &"hands_full"
const REFUSAL_BAD_PROP: StringName = &"bad_prop"
const REFUSAL_NO_PROP: StringName = &"no_prop"
const REFUSAL_TOO_HEAVY: StringName = &"too_heavy"
const REFUSAL_NOTHING_HELD: StringName = &"nothing_held"
const REFUSAL_NOT_ALLOWED: StringName = &"not_allowed"
const REFUSAL_NOT_AUTHORITY: StringName = &"not_authority"

## Of [method EmbraceFace.express].
const EXPRESSION_PLEASED: StringName = &"pleased"
const EXPRESSION_STARTLED: StringName = &"startled"
const EXPRESSION_DISPLEASED: StringName = &"displeased"
