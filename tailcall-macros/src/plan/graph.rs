//! A directed graph over members. Nothing here recurses, since a group may be very large.

#[derive(Clone)]
pub struct Graph {
    successors: Vec<Vec<usize>>,
}

impl Graph {
    pub fn new(nodes: usize, edges: impl IntoIterator<Item = (usize, usize)>) -> Self {
        Self { successors: vec![Vec::new(); nodes] }.with(edges)
    }

    pub fn with(mut self, edges: impl IntoIterator<Item = (usize, usize)>) -> Self {
        for (from, to) in edges {
            self.successors[from].push(to);
        }
        self
    }

    /// Adds paths from each of `sources` to each of `targets` through one new node, which keeps
    /// the number of edges linear.
    pub fn connect_all(&mut self, sources: &[usize], targets: &[usize]) {
        let hub = self.successors.len();
        self.successors.push(targets.to_vec());
        sources.iter().for_each(|&source| self.successors[source].push(hub));
    }

    pub fn edges(&self) -> impl Iterator<Item = (usize, usize)> {
        self.successors
            .iter()
            .enumerate()
            .flat_map(|(from, all)| all.iter().map(move |&to| (from, to)))
    }

    pub fn reversed(&self) -> Self {
        Self::new(self.successors.len(), self.edges().map(|(from, to)| (to, from)))
    }

    /// For each node, whether it is one of `roots` or has a path from one.
    pub fn reachable(&self, roots: impl IntoIterator<Item = usize>) -> Vec<bool> {
        let mut seen = vec![false; self.successors.len()];
        for root in roots {
            self.finish_from(root, &mut seen);
        }
        seen
    }

    /// The nodes that `roots` reach, each before its successors wherever no cycle prevents it.
    pub fn reverse_postorder(&self, roots: impl IntoIterator<Item = usize>) -> Vec<usize> {
        let mut seen = vec![false; self.successors.len()];
        let mut order: Vec<usize> =
            roots.into_iter().flat_map(|root| self.finish_from(root, &mut seen)).collect();
        order.reverse();
        order
    }

    /// For each node, a number that it shares with exactly the nodes on a cycle with it (Kosaraju).
    pub fn components(&self) -> Vec<usize> {
        let nodes = self.successors.len();
        let (reversed, mut seen, mut component) =
            (self.reversed(), vec![false; nodes], vec![0; nodes]);
        for root in self.reverse_postorder(0..nodes) {
            for node in reversed.finish_from(root, &mut seen) {
                component[node] = root;
            }
        }
        component
    }

    /// The nodes that are the source of an edge on a cycle.
    pub fn on_a_cycle(&self) -> Vec<usize> {
        let component = self.components();
        self.edges()
            .filter(|&(from, to)| component[from] == component[to])
            .map(|(from, _)| from)
            .collect()
    }

    /// A depth-first search that returns the newly seen nodes in postorder.
    fn finish_from(&self, root: usize, seen: &mut [bool]) -> Vec<usize> {
        let (mut finished, mut path) = (Vec::new(), Vec::new());
        if !std::mem::replace(&mut seen[root], true) {
            path.push((root, self.successors[root].iter()));
        }
        while let Some((node, rest)) = path.last_mut() {
            match rest.find(|&&next| !seen[next]) {
                Some(&next) => {
                    seen[next] = true;
                    path.push((next, self.successors[next].iter()));
                }
                None => {
                    finished.push(*node);
                    path.pop();
                }
            }
        }
        finished
    }
}

#[cfg(test)]
mod tests {
    use super::Graph;

    #[test]
    fn components_are_mutual_reachability_in_every_graph_of_four_nodes() {
        for bits in 0..1_u32 << 16 {
            let edges =
                (0..16).filter(|edge| bits >> edge & 1 == 1).map(|edge| (edge / 4, edge % 4));
            let graph = Graph::new(4, edges);
            let mut path = [[false; 4]; 4];
            graph
                .edges()
                .chain((0..4).map(|node| (node, node)))
                .for_each(|(from, to)| path[from][to] = true);
            for step in 0..64 {
                let (via, from, to) = (step / 16, step / 4 % 4, step % 4);
                path[from][to] |= path[from][via] && path[via][to];
            }
            let component = graph.components();
            for (from, to) in (0..16).map(|pair| (pair / 4, pair % 4)) {
                assert_eq!(component[from] == component[to], path[from][to] && path[to][from]);
            }
        }
    }

    #[test]
    fn reverse_postorder_puts_a_join_after_both_branches() {
        let order = Graph::new(4, [(0, 3), (0, 1), (1, 2), (2, 3), (3, 0)]).reverse_postorder([0]);
        assert_eq!(order, [0, 1, 2, 3]);
    }
}
