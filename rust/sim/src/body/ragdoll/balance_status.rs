//! What a ragdoll and the layer that balances it tell each other.

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub enum State {
    #[default]
    Standing,
    Staggering,
    Fallen,
    GettingUp,
}

impl State {
    pub fn name(self) -> &'static str {
        match self {
            Self::Standing => "standing",
            Self::Staggering => "staggering",
            Self::Fallen => "fallen",
            Self::GettingUp => "getting_up",
        }
    }
}

/// What balance last reported.
#[derive(Clone, Copy, Default)]
pub(crate) struct BalanceStatus {
    pub state: State,
    /// It takes steps of its own.
    pub is_stepping: bool,
    /// Its clip moves its feet.
    pub is_clip_stepping: bool,
    pub is_following_get_up_clip: bool,
}

impl BalanceStatus {
    /// Whether it is simply following its clip.
    pub fn is_at_ease(&self) -> bool {
        self.state == State::Standing && !self.is_stepping
    }
}

/// Where balance has to start again from.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum BalanceReset {
    Standing,
    Fallen,
    /// It has been limp or hanging, and has yet to find out how it is placed.
    Unknown,
}

/// What has been done to the body from outside since its layers last ran.
#[derive(Clone, Copy, Default)]
pub(crate) struct Interruptions {
    pub reset: Option<BalanceReset>,
    /// It has been teleported or has missed ticks, so nothing follows from where it last was.
    pub has_skipped: bool,
    pub is_asked_up: bool,
}
