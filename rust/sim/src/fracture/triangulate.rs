//! Fills a flat outline with triangles.

use glam::DVec3;
use spade::handles::FixedVertexHandle;
use spade::{ConstrainedDelaunayTriangulation, Point2, Triangulation};
use std::collections::{BTreeMap, BTreeSet};

/// Triangles that have exactly `edges` as their border. The inside is on each edge's left, seen against `normal`.
pub(super) fn triangulate(points: &[DVec3], edges: &[[u32; 2]], normal: DVec3) -> Vec<[u32; 3]> {
    (edges.len() > 3).then(|| delaunay(points, edges, normal)).flatten().unwrap_or_else(|| fans(edges))
}

/// `None` if the outline crosses or touches itself, as that of a mesh which passes through itself does.
fn delaunay(points: &[DVec3], edges: &[[u32; 2]], normal: DVec3) -> Option<Vec<[u32; 3]>> {
    let (x, mut mesh) =
        (normal.any_orthonormal_vector(), ConstrainedDelaunayTriangulation::<Point2<f64>>::new());
    let (y, mut handles, mut numbers) =
        (normal.cross(x), BTreeMap::<u32, FixedVertexHandle>::new(), Vec::new());
    for &[from, _] in edges {
        let point = points[from as usize];
        let handle = mesh.insert(spade::mitigate_underflow(Point2::new(point.dot(x), point.dot(y)))).ok()?;
        (handle.index() == numbers.len()).then_some(())?;
        handles.insert(from, handle);
        numbers.push(from);
    }
    let ends = |edge: &[u32; 2]| Some((*handles.get(&edge[0])?, *handles.get(&edge[1])?));
    for (from, to) in edges.iter().filter_map(ends) {
        (from != to && mesh.try_add_constraint(from, to).len() == 1).then_some(())?;
    }
    let mut open: Vec<_> = edges
        .iter()
        .map(|edge| ends(edge).and_then(|(from, to)| mesh.get_edge_from_neighbors(from, to)))
        .collect::<Option<_>>()?;
    let (mut seen, mut triangles, mut borders) = (BTreeSet::new(), Vec::new(), 0);
    while let Some(edge) = open.pop() {
        let face = edge.face().as_inner()?;
        if seen.insert(face.fix().index()) {
            triangles.push(face.vertices().map(|vertex| numbers[vertex.fix().index()]));
            for side in face.adjacent_edges() {
                if side.is_constraint_edge() { borders += 1 } else { open.push(side.rev()) }
            }
        }
    }
    (borders == edges.len()).then_some(triangles)
}

/// A fan from one corner to every edge. It closes the solid and keeps its volume, even where its triangles overlap.
fn fans(edges: &[[u32; 2]]) -> Vec<[u32; 3]> {
    let Some(&[hub, _]) = edges.first() else { return Vec::new() };
    edges.iter().filter(|edge| !edge.contains(&hub)).map(|&[from, to]| [hub, from, to]).collect()
}
