//! ARIEL's JSON for a body: NetworkX's node-link format, or a tree genome.
//!
//! ARIEL's hinge turns about its Z, and ours about its Y. So a hinge has a quarter turn more of roll here, and whatever
//! sits on it has that much less.

use std::collections::BTreeMap;

use physics::{Quat, Vec3A};
use serde_json::{Value, json};

use super::plan::{Module, ModuleKind, Plan, Roll, Slot, child_path};

/// ARIEL's name for each slot, in the order of [`Slot::ALL`].
const FACES: [&str; 6] = ["FRONT", "RIGHT", "BACK", "LEFT", "TOP", "BOTTOM"];

impl Plan {
    /// Whether some JSON is meant as one of ARIEL's bodies.
    pub fn is_ariel(file: &Value) -> bool {
        file.get("nodes").is_some()
    }

    /// Reads one of ARIEL's bodies. As in ARIEL, a node that is `NONE` or is not joined to the core is no part of it.
    pub fn from_ariel(file: &Value) -> Result<Self, String> {
        let (modules, children) = (modules_of(&file["nodes"])?, children_of(file)?);
        if let Some(parent) = children.keys().find(|&it| !modules.contains_key(it)) {
            return Err(format!("an edge is from {parent}, and there is no such node"));
        }
        let mut cores = modules.iter().filter(|(_, it)| it.is_some_and(|it| it.kind == ModuleKind::Core));
        let (core, _) = cores.next().ok_or("no node is of the type CORE")?;
        if let Some((other, _)) = cores.next() {
            return Err(format!("a body has only one core, but nodes {core} and {other} are both cores"));
        }
        let (mut plan, mut placed) = (Self::bare(), BTreeMap::from([(core, String::new())]));
        let mut open = vec![core];
        while let Some(parent) = open.pop() {
            for (child, slot) in children.get(parent).into_iter().flatten() {
                let fault = |why: &str| format!("in the edge from {parent} to {child}: {why}");
                let Some(module) = modules.get(child).ok_or_else(|| fault("there is no such node"))? else {
                    continue;
                };
                let path = plan.attach(&placed[parent], *slot, *module).map_err(|why| fault(&why))?;
                if placed.insert(child, path).is_some() {
                    return Err(fault("that node is joined to the body already"));
                }
                open.push(child);
            }
        }
        let quarter = Roll::default() - Roll::QUARTER;
        Ok(plan.rerolled(|it| if it.kind == ModuleKind::Hinge { it.roll - quarter } else { it.roll }))
    }

    /// The body as ARIEL saves it. Each module gets the least roll that gives it its shape, since ARIEL may allow only 0°, 45°
    /// and 90°.
    pub fn to_ariel(&self) -> Value {
        let plan = self.rerolled(|Module { kind, roll }| {
            let (degrees, period) = match kind {
                ModuleKind::Hinge => ((roll - Roll::QUARTER).degrees(), 180),
                _ => (roll.degrees(), if roll == Roll::QUARTER { 360 } else { 90 }),
            };
            Roll::of_degrees(degrees % period).expect("both are multiples of 45")
        });
        let ids = BTreeMap::from_iter(plan.0.keys().zip(0..));
        let node = |(module, id): (&Module, usize)| {
            let (kind, rotation) =
                (module.kind.name().to_uppercase(), format!("DEG_{}", module.roll.degrees()));
            json!({ "type": kind, "rotation": rotation, "id": id })
        };
        let mut edges = Vec::new();
        for (&path, id) in &ids {
            for slot in plan.filled_slots(path) {
                let child = ids[&child_path(path, slot)];
                edges.push(json!({ "face": FACES[slot as usize], "source": id, "target": child }));
            }
        }
        let nodes = Vec::from_iter(plan.0.values().zip(0..).map(node));
        json!({ "directed": true, "multigraph": false, "graph": { "design": self.to_string() }, "nodes": nodes, "edges": edges })
    }

    /// A plan in which each module has the roll that `choose` gives it, while all that it carries stays where it was. A
    /// chosen roll must differ from the module's own by whole quarter turns.
    fn rerolled(&self, choose: impl Fn(Module) -> Roll) -> Self {
        // Each module's path here and in the new plan, and its axes here as seen from its new axes.
        let (mut plan, mut open) = (Self::bare(), vec![(String::new(), String::new(), Quat::IDENTITY)]);
        while let Some((path, new_path, seen)) = open.pop() {
            for slot in self.filled_slots(&path) {
                let child = child_path(&path, slot);
                let Module { kind, roll } = self.0[&child];
                let axes = seen * slot.rotation(roll);
                let is_same = |slot: Slot, roll| {
                    Vec3A::AXES.iter().all(|&it| (slot.rotation(roll) * it).dot(axes * it) > 0.9)
                };
                let mut places =
                    Slot::ALL.into_iter().flat_map(|slot| Roll::all().map(move |roll| (slot, roll)));
                let (slot, roll) =
                    places.find(|&(slot, roll)| is_same(slot, roll)).expect("a quarter turn keeps faces");
                let (roll, new_child) = (choose(Module { kind, roll }), child_path(&new_path, slot));
                plan.0.insert(new_child.clone(), Module { kind, roll });
                open.push((child, new_child, slot.rotation(roll).inverse() * axes));
            }
        }
        plan
    }
}

/// An id as text, since a tree genome has the same id as a key and as a number.
fn id_of(id: &Value) -> Option<String> {
    id.as_str().map(String::from).or_else(|| id.is_number().then(|| id.to_string()))
}

/// Each node's module by its id. A node of the type `NONE` has none.
fn modules_of(nodes: &Value) -> Result<BTreeMap<String, Option<Module>>, String> {
    let listed: Option<Vec<(String, &Value)>> = match nodes {
        Value::Array(list) => list.iter().map(|node| Some((id_of(&node["id"])?, node))).collect(),
        Value::Object(table) => Some(table.iter().map(|(id, node)| (id.clone(), node)).collect()),
        _ => None,
    };
    let mut modules = BTreeMap::new();
    for (id, node) in
        listed.ok_or("\"nodes\" must be a list in which each node has an \"id\", or a table by id")?
    {
        let word = |key: &str| node[key].as_str().unwrap_or_default().trim().to_lowercase();
        let kind = [ModuleKind::Core, ModuleKind::Brick, ModuleKind::Hinge]
            .into_iter()
            .find(|it| it.name() == word("type"));
        if kind.is_none() && word("type") != "none" {
            return Err(format!("node {id} needs a \"type\": CORE, BRICK, HINGE or NONE"));
        }
        let degrees = word("rotation").strip_prefix("deg_").and_then(|it| it.parse().ok());
        let roll = degrees
            .and_then(Roll::of_degrees)
            .filter(|it| kind != Some(ModuleKind::Core) || it.degrees() == 0);
        let fault = || {
            format!(
                "node {id} needs a \"rotation\": DEG_0 or, unless it is the core, DEG_45, DEG_90 and so on"
            )
        };
        let module =
            kind.map(|kind| Ok::<_, String>(Module { kind, roll: roll.ok_or_else(fault)? })).transpose()?;
        if modules.insert(id.clone(), module).is_some() {
            return Err(format!("two nodes have the id {id}"));
        }
    }
    Ok(modules)
}

/// The id and the slot of each child, by its parent's id. Before version 3.6, NetworkX called edges `links`.
fn children_of(file: &Value) -> Result<BTreeMap<String, Vec<(String, Slot)>>, String> {
    let edges =
        file["edges"].as_array().or(file["links"].as_array()).ok_or("there is no list of \"edges\"")?;
    let mut children = BTreeMap::<_, Vec<_>>::new();
    for (number, edge) in (1..).zip(edges) {
        let end = |keys: [&str; 2]| keys.into_iter().find_map(|key| id_of(&edge[key]));
        let ends = end(["source", "parent"]).zip(end(["target", "child"]));
        let (parent, child) =
            ends.ok_or_else(|| format!("edge {number} needs a \"source\" and a \"target\""))?;
        let face = FACES
            .iter()
            .position(|it| edge["face"].as_str().is_some_and(|face| face.trim().eq_ignore_ascii_case(it)));
        let face =
            face.ok_or_else(|| format!("edge {number} needs a \"face\": one of {}", FACES.join(", ")))?;
        children.entry(parent).or_default().push((child, Slot::ALL[face]));
    }
    Ok(children)
}
