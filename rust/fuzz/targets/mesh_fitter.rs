//! Any skinned mesh, on a person's bones or on others.
#![no_main]

use embrace_fuzz::{bones, fit_and_play, number, person, vector};
use embrace_sim::rig::{Skin, Surface};
use glam::Affine3A;
use libfuzzer_sys::arbitrary::{Result, Unstructured};

fn try_it(bytes: &mut Unstructured) -> Result<()> {
    let bones = if bytes.ratio(1, 4)? { bones(bytes)? } else { person() };
    let mut skin = Skin::default();
    while bytes.len() > 16 {
        let (count, stride) = (bytes.int_in_range(0..=60)?, bytes.int_in_range(1..=2)?);
        let mut bind =
            || Ok(Some((bytes.int_in_range(0..=bones.len())?, Affine3A::from_scale(0.2 + vector(bytes)?))));
        let binds = [bind()?, bind()?, None];
        let vertices = (0..count).map(|_| vector(bytes)).collect::<Result<Vec<_>>>()?;
        let pulls = (0..count * stride)
            .map(|_| bytes.int_in_range(0..=4).map(|bind| bind % 4 - bind / 4))
            .collect::<Result<Vec<i32>>>()?;
        let weights = (0..count * stride).map(|_| Ok(0.5 + number(bytes)?)).collect::<Result<Vec<f32>>>()?;
        let indices = (0..bytes.int_in_range(0..=12)?)
            .map(|_| bytes.int_in_range(-1..=count))
            .collect::<Result<Vec<i32>>>()?;
        skin.add(
            &Surface {
                binds: &binds,
                vertices: &vertices,
                bones: &pulls,
                weights: &weights,
                indices: &indices,
            },
            bones.len(),
        );
    }
    fit_and_play(bones, skin);
    Ok(())
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    try_it(&mut Unstructured::new(bytes)).ok();
});
