use super::ragdoll_part::RagdollPart;
use super::watched;
use embrace_sim::Part;
use embrace_sim::body::ragdoll::{PartProfile, Profile};
use godot::classes::BoneMap;
use godot::prelude::*;

const FORMAT_VERSION: i64 = 1;

#[derive(PartialEq)]
pub struct ProfileStamp {
    edits: u64,
    is_humanoid: bool,
    format_version: i64,
    parts: Vec<InstanceId>,
}

/// An `ActiveRagdoll`'s parts: their bones, hulls, masses, motors and ranges.
///
/// A ragdoll without one generates one when it starts. Whatever a profile leaves out is fitted, so it
/// may hold a single change to a single part. It can be saved, and shared between ragdolls.
#[derive(GodotClass)]
#[class(init, tool, base = Resource)]
pub struct RagdollProfile {
    /// The layout that it was saved in. It is 0 while the profile says nothing, which reads as the first.
    #[export(storage)]
    #[var(get)]
    format_version: i64,
    /// Which bone is which, in `SkeletonProfileHumanoid`'s names. A part's own `bone` comes first.
    #[export]
    bone_map: Option<Gd<BoneMap>>,
    /// When this is off, the rig gets a ragdoll of its bone chains, with no balance.
    #[export]
    #[init(val = true)]
    pub humanoid: bool,
    /// The parts that have something to say.
    #[export]
    pub parts: Array<Option<Gd<RagdollPart>>>,
    base: Base<Resource>,
}

#[godot_api]
impl RagdollProfile {
    /// Godot saves no value that a new object has, so a new one must have none.
    #[func]
    fn get_format_version(&self) -> i64 {
        let is_new = self.bone_map.is_none() && self.humanoid && self.parts.is_empty();
        if is_new { self.format_version } else { self.format_version.max(FORMAT_VERSION) }
    }

    /// The entry for a part. One that leaves everything to be fitted is added if there is none.
    #[func]
    fn get_part(&mut self, part: StringName) -> Gd<RagdollPart> {
        self.parts.iter_shared().flatten().find(|entry| *entry.bind().part == part).unwrap_or_else(|| {
            let entry =
                RagdollPart::describing(&PartProfile { name: part.to_string(), ..PartProfile::default() });
            self.parts.push(&entry);
            entry
        })
    }
}

impl RagdollProfile {
    pub fn read(&self) -> Result<Profile, String> {
        if self.format_version > FORMAT_VERSION {
            return Err(format!(
                "its profile has format {}, and this Embrace reads up to {FORMAT_VERSION}. Update the addon.",
                self.format_version
            ));
        }
        let mapped = self.bone_map.iter().flat_map(|map| {
            let listed = Part::ALL
                .into_iter()
                .filter(|part| map.get_profile().is_some_and(|profile| profile.find_bone(part.name()) >= 0));
            listed.map(|part| PartProfile {
                name: part.name().to_owned(),
                bone: map.get_skeleton_bone_name(part.name()).to_string(),
                ..PartProfile::default()
            })
        });
        Ok(Profile { is_humanoid: self.humanoid, parts: mapped.chain(self.entries()).collect() })
    }

    /// Equal to an earlier one only if the profile is unchanged since. `None` with a bone map, whose edits are not counted.
    pub fn stamp(&self) -> Option<ProfileStamp> {
        let parts = self.parts.iter_shared().flatten().map(|entry| entry.instance_id_unchecked()).collect();
        self.bone_map.is_none().then(|| ProfileStamp {
            edits: watched::edit_count(),
            is_humanoid: self.humanoid,
            format_version: self.format_version,
            parts,
        })
    }

    /// Without what the bone map says.
    pub fn entries(&self) -> Vec<PartProfile> {
        self.parts.iter_shared().flatten().map(|entry| entry.bind().read()).collect()
    }

    /// Takes the hulls and the collisions of a profile of the same parts.
    pub fn copy_hulls(&mut self, profile: &Profile) {
        for (mut entry, part) in self.parts.iter_shared().flatten().zip(&profile.parts) {
            entry.bind_mut().copy_hull(part);
        }
    }

    pub fn describe(&mut self, profile: &Profile) {
        self.parts = profile.parts.iter().map(|part| Some(RagdollPart::describing(part))).collect();
        (self.format_version, self.humanoid) = (FORMAT_VERSION, profile.is_humanoid);
    }
}
