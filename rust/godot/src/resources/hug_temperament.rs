use embrace_sim::interact::hug::Temperament;
use godot::prelude::*;

/// How a character takes to hugs. Give it to a `HugDetector`. Three are in `addons/embrace/temperaments`.
#[derive(GodotClass)]
#[class(init, tool, base = Resource)]
pub struct HugTemperament {
    /// How soon it opens its arms, and how often it offers a gesture of its own.
    #[export(range = (0.0, 1.0, 0.01))]
    #[init(val = Temperament::default().eagerness)]
    eagerness: f32,
    /// How hard it holds. At 0.5 it matches the partner's pressure.
    #[export(range = (0.0, 1.0, 0.01))]
    #[init(val = Temperament::default().firmness)]
    firmness: f32,
    /// How long it likes to stay before it lets go. At 0 it stays as long as the partner does.
    #[export(range = (0.0, 30.0, 0.1, or_greater, suffix = "s"))]
    stay_time: f32,
    /// Whether it draws back from a hug that it has not invited.
    #[export]
    declines: bool,
    base: Base<Resource>,
}

impl HugTemperament {
    /// A number that is out of range counts as the nearest that is not.
    pub fn read(&self) -> Result<Temperament, &'static str> {
        if [self.eagerness, self.firmness, self.stay_time].into_iter().any(f32::is_nan) {
            return Err(
                "its temperament has a value that is not a number. The default one is used until that is corrected.",
            );
        }
        Ok(Temperament {
            eagerness: self.eagerness.clamp(0.0, 1.0),
            firmness: self.firmness.clamp(0.0, 1.0),
            stay_time: self.stay_time.max(0.0),
            declines: self.declines,
        })
    }
}
