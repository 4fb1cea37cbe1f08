//! A set of pairs that may hold all those of many nodes, in memory linear in the nodes.

use foldhash::{HashMap, HashMapExt};
use serde::{Deserialize, Serialize};

use crate::Digraph;

const SOURCES: usize = 0;
const TARGETS: usize = 1;

/// Some of the pairs of a graph's nodes, such as the tie variables that are missing.
///
/// The sources are of a few kinds, and so are the targets. The pairs between two kinds are a block,
/// which is in the set or outside it as a whole, but for listed exceptions.
#[derive(Clone, Debug)]
pub struct PairSet {
    kinds: [Kinds; 2],
    /// By the source's kind, and then the target's.
    blocks: Vec<bool>,
    exceptions: Digraph,
    count: usize,
}

#[derive(Clone, Debug)]
struct Kinds {
    of_node: Vec<u32>,
    sizes: Vec<usize>,
    /// A node of each kind.
    examples: Vec<usize>,
}

impl Kinds {
    /// Nodes with the same label are of one kind.
    fn new(nodes: usize, label: impl Fn(usize) -> [u32; 2]) -> Self {
        let (mut known, mut sizes, mut examples) = (HashMap::new(), Vec::new(), Vec::new());
        let kind = |node| {
            let kind = *known.entry(label(node)).or_insert_with(|| {
                sizes.push(0);
                examples.push(node);
                sizes.len() - 1
            });
            sizes[kind] += 1;
            kind as u32
        };
        Self { of_node: (0..nodes).map(kind).collect(), sizes, examples }
    }
}

/// A set as all pairs of some nodes, with exceptions. Equal sets have the same outline.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Outline {
    /// The nodes from which the set has all pairs, in ascending order.
    pub sources: Vec<usize>,
    /// Likewise those to which it has all.
    pub targets: Vec<usize>,
    /// The pairs of those nodes that it lacks, and the others that it has.
    pub exceptions: Digraph,
}

impl From<Digraph> for PairSet {
    fn from(pairs: Digraph) -> Self {
        Outline { sources: Vec::new(), targets: Vec::new(), exceptions: pairs }.into()
    }
}

/// Nodes that do not exist are ignored.
impl From<Outline> for PairSet {
    fn from(Outline { sources, targets, exceptions }: Outline) -> Self {
        let flags = |count: usize, nodes: Vec<usize>| {
            let mut flags = vec![false; count];
            nodes.into_iter().filter(|&node| node < count).for_each(|node| flags[node] = true);
            flags
        };
        let whole =
            [flags(exceptions.actor_count(), sources), flags(exceptions.alter_count(), targets)];
        let kinds = whole.each_ref().map(|all| Kinds::new(all.len(), |node| [all[node].into(), 0]));
        Self::new(kinds, |i, j| whole[SOURCES][i] || whole[TARGETS][j], exceptions)
    }
}

impl PartialEq for PairSet {
    fn eq(&self, other: &Self) -> bool {
        let shape = |set: &Self| (set.is_two_mode(), set.nodes(SOURCES), set.nodes(TARGETS));
        shape(self) == shape(other) && self.combine(other, |a, b| a != b).count == 0
    }
}

impl PairSet {
    /// `has_block` is asked about a source and a target of each two kinds.
    fn new(
        kinds: [Kinds; 2],
        has_block: impl Fn(usize, usize) -> bool,
        exceptions: Digraph,
    ) -> Self {
        let [sources, targets] = kinds.each_ref().map(|own| &own.examples);
        let pairs = sources.iter().flat_map(|&i| targets.iter().map(move |&j| (i, j)));
        let blocks = pairs.map(|(i, j)| has_block(i, j)).collect();
        let mut set = Self { kinds, blocks, exceptions, count: 0 };
        set.count = (0..set.nodes(SOURCES)).map(|source| set.count_from([source; 2])).sum();
        set
    }

    /// All pairs of a graph's nodes that lead from one of the sources or to one of the targets.
    pub fn of_nodes(graph: &Digraph, sources: &[usize], targets: &[usize]) -> Self {
        Outline {
            sources: sources.into(),
            targets: targets.into(),
            exceptions: graph.with_ties([]),
        }
        .into()
    }

    fn nodes(&self, side: usize) -> usize {
        self.kinds[side].of_node.len()
    }

    /// Whether its targets are other nodes than its sources.
    pub fn is_two_mode(&self) -> bool {
        self.exceptions.is_two_mode()
    }

    /// The number of pairs that it could have.
    pub fn pair_count(&self) -> usize {
        self.exceptions.pair_count()
    }

    /// The number of pairs that it has.
    #[inline]
    pub fn tie_count(&self) -> usize {
        self.count
    }

    #[inline]
    fn has_block(&self, source: usize, target: usize) -> bool {
        let [sources, targets] = &self.kinds;
        let row = sources.of_node[source] as usize * targets.sizes.len();
        self.blocks[row + targets.of_node[target] as usize]
    }

    /// Whether it has a pair. It has no loops, and none of a node that does not exist.
    #[inline]
    pub fn has_tie(&self, source: usize, target: usize) -> bool {
        self.count > 0 && self.contains(source, target)
    }

    /// The same, before the pairs have been counted.
    #[inline]
    fn contains(&self, source: usize, target: usize) -> bool {
        self.exceptions.has_pair(source, target)
            && (source != target || self.is_two_mode())
            && self.has_block(source, target) != self.exceptions.has_tie(source, target)
    }

    /// Adds or removes a pair. A loop is ignored.
    ///
    /// # Panics
    /// If a node is out of range.
    pub fn set(&mut self, source: usize, target: usize, present: bool) {
        if self.has_tie(source, target) != present && (source != target || self.is_two_mode()) {
            self.exceptions.toggle(source, target);
            self.count = self.count + 2 * usize::from(present) - 1;
        }
    }

    /// The targets of a source's pairs, in ascending order.
    pub fn targets_of(&self, source: usize) -> impl Iterator<Item = usize> + '_ {
        let has_blocks = source < self.nodes(SOURCES)
            && self.kinds[TARGETS].examples.iter().any(|&target| self.has_block(source, target));
        let all = (0..if has_blocks { self.nodes(TARGETS) } else { 0 })
            .filter(move |&target| self.has_tie(source, target));
        all.chain(self.exceptions.outgoing(source).iter().filter(move |_| !has_blocks))
    }

    /// Every pair, as `(source, target)`, in ascending order.
    pub fn ties(&self) -> impl Iterator<Item = (usize, usize)> + '_ {
        (0..self.nodes(SOURCES)).flat_map(|i| self.targets_of(i).map(move |j| (i, j)))
    }

    /// The number of other nodes to which it has a pair from either of two, which may be the same.
    pub fn count_from(&self, sources: [usize; 2]) -> usize {
        self.count_others(SOURCES, sources)
    }

    /// Likewise those from which it has a pair to either of two.
    pub fn count_to(&self, targets: [usize; 2]) -> usize {
        self.count_others(TARGETS, targets)
    }

    fn count_others(&self, side: usize, ends @ [a, b]: [usize; 2]) -> usize {
        if a.max(b) >= self.nodes(side) {
            return 0;
        }
        let either = |has: fn(&Self, usize, usize) -> bool, other: usize| {
            let pair = |end| if side == SOURCES { (end, other) } else { (other, end) };
            usize::from(ends.map(pair).into_iter().any(|(i, j)| has(self, i, j)))
        };
        let others = &self.kinds[1 - side];
        let kinds = others.examples.iter().zip(&others.sizes);
        let mut count: usize =
            kinds.map(|(&other, size)| size * either(Self::has_block, other)).sum();
        let is_end = |other| !self.is_two_mode() && ends.contains(&other);
        for &end in ends[..1 + usize::from(a != b)].iter().filter(|&&end| is_end(end)) {
            count -= either(Self::has_block, end);
        }
        let list = [Digraph::outgoing, Digraph::incoming][side];
        let [first, second] = ends.map(|end| list(&self.exceptions, end));
        let listed =
            first.iter().chain(second.iter().filter(|&own| a != b && !first.contains(own)));
        listed.filter(|&other| !is_end(other)).fold(count, |count, other| {
            count + either(Self::contains, other) - either(Self::has_block, other)
        })
    }

    /// The pairs for which a rule holds, given whether each of two sets has them.
    ///
    /// # Panics
    /// If the other set has fewer nodes.
    pub fn combine(&self, other: &Self, rule: impl Fn(bool, bool) -> bool) -> Self {
        let kinds = [SOURCES, TARGETS].map(|side| {
            let label = |node| [self, other].map(|set| set.kinds[side].of_node[node]);
            Kinds::new(self.nodes(side), label)
        });
        let has_block = |i, j| rule(self.has_block(i, j), other.has_block(i, j));
        let differs =
            |&(i, j): &_| rule(self.has_tie(i, j), other.has_tie(i, j)) != has_block(i, j);
        let listed = self.exceptions.ties().chain(other.exceptions.ties());
        Self::new(kinds, has_block, self.exceptions.with_ties(listed.filter(differs)))
    }

    /// The pairs that are in either of two sets of the same nodes.
    pub fn union(&self, other: &Self) -> Self {
        self.combine(other, |a, b| a || b)
    }

    /// Those that are in both.
    pub fn intersection(&self, other: &Self) -> Self {
        self.combine(other, |a, b| a && b)
    }

    /// Those that are not in the other.
    pub fn without(&self, other: &Self) -> Self {
        self.combine(other, |a, b| a && !b)
    }

    /// The same pairs, each the other way round.
    ///
    /// # Panics
    /// If it is two-mode.
    pub fn reversed(&self) -> Self {
        assert!(!self.is_two_mode(), "a two-mode pair has no reverse");
        let exceptions = self.exceptions.with_ties(self.exceptions.ties().map(|(i, j)| (j, i)));
        let kinds = [TARGETS, SOURCES].map(|side| self.kinds[side].clone());
        Self::new(kinds, |i, j| self.has_block(j, i), exceptions)
    }

    /// The set in few numbers. A node counts as having all its pairs if it is nearer to that than to
    /// the node with the fewest.
    pub fn outline(&self) -> Outline {
        let nearly_full = |counts: Vec<usize>, most: usize| {
            let fewest = counts.iter().min().unwrap_or(&0);
            (0..counts.len()).filter(|&node| 2 * counts[node] > most + fewest).collect::<Vec<_>>()
        };
        let (actors, alters) = (self.nodes(SOURCES), self.nodes(TARGETS));
        let sources = nearly_full((0..actors).map(|i| self.count_from([i; 2])).collect(), alters);
        let rest = self.without(&Self::of_nodes(&self.exceptions, &sources, &[]));
        let counts = (0..alters).map(|j| rest.count_to([j; 2])).collect();
        let targets = nearly_full(counts, actors - sources.len());
        let whole = Self::of_nodes(&self.exceptions, &sources, &targets);
        let exceptions = self.exceptions.with_ties(self.combine(&whole, |a, b| a != b).ties());
        Outline { sources, targets, exceptions }
    }

    /// The set among some nodes. `sources` and `targets` give each one's old number, and `renumber`
    /// does the same to a graph.
    pub(crate) fn select(
        &self,
        [sources, targets]: [&[usize]; 2],
        renumber: impl Fn(&Digraph) -> Digraph,
    ) -> Self {
        let kinds = [(SOURCES, sources), (TARGETS, targets)].map(|(side, old)| {
            Kinds::new(old.len(), |node| [self.kinds[side].of_node[old[node]], 0])
        });
        Self::new(kinds, |i, j| self.has_block(sources[i], targets[j]), renumber(&self.exceptions))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    const NODES: usize = 7;

    fn pairs() -> impl Iterator<Item = (usize, usize)> {
        (0..NODES).flat_map(|i| (0..NODES).map(move |j| (i, j)))
    }

    /// Whole sources, whole targets, and pairs that are then set.
    type Recipe = (Vec<usize>, Vec<usize>, Vec<(usize, usize, bool)>);

    fn recipe() -> impl Strategy<Value = Recipe> {
        let nodes = || prop::collection::vec(0..NODES, 0..5);
        (nodes(), nodes(), prop::collection::vec((0..NODES, 0..NODES, any::<bool>()), 0..12))
    }

    /// A set, and a graph with each of its pairs.
    fn build(empty: &Digraph, (sources, targets, changes): &Recipe) -> (PairSet, Digraph) {
        let mut set = PairSet::of_nodes(empty, sources, targets);
        let mut plain =
            empty.with_ties(pairs().filter(|(i, j)| sources.contains(i) || targets.contains(j)));
        for &(i, j, present) in changes {
            set.set(i, j, present);
            plain.set(i, j, present);
        }
        (set, plain)
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 64, ..Default::default() })]

        #[test]
        fn behaves_as_a_list_of_its_pairs(two_mode: bool, recipes in [recipe(), recipe()]) {
            let empty = if two_mode { Digraph::two_mode(NODES, NODES) } else { Digraph::new(NODES) };
            let [(a, plain_a), (b, plain_b)] = recipes.each_ref().map(|own| build(&empty, own));
            let set = a.without(&b);
            let plain = empty.with_ties(plain_a.ties().filter(|&(i, j)| !plain_b.has_tie(i, j)));
            prop_assert_eq!([a.tie_count(), set.tie_count()], [plain_a.tie_count(), plain.tie_count()]);
            prop_assert!(set.ties().eq(plain.ties()));
            for (i, j) in pairs() {
                prop_assert_eq!(set.has_tie(i, j), plain.has_tie(i, j));
                let others = || (0..NODES).filter(|&h| two_mode || h != i && h != j);
                let from = others().filter(|&h| plain.has_tie(i, h) || plain.has_tie(j, h));
                let to = others().filter(|&h| plain.has_tie(h, i) || plain.has_tie(h, j));
                prop_assert_eq!([set.count_from([i, j]), set.count_to([i, j])], [from.count(), to.count()]);
                prop_assert!(two_mode || set.reversed().has_tie(j, i) == plain.has_tie(i, j));
            }
            prop_assert_eq!(set.outline(), PairSet::from(plain).outline());
            prop_assert_eq!(&PairSet::from(set.outline()), &set);
            prop_assert_eq!(a == b, plain_a == plain_b);
        }
    }

    #[test]
    fn the_pairs_of_most_nodes_need_no_exceptions() {
        let nodes: Vec<_> = (0..30).collect();
        let outline = PairSet::of_nodes(&Digraph::new(40), &nodes, &nodes).outline();
        assert_eq!((&outline.sources, &outline.targets), (&nodes, &nodes));
        assert_eq!(outline.exceptions.tie_count(), 0);
    }
}
