//! Pictures of a small directed network.

use std::collections::HashSet;

use maud::{Markup, html};

use crate::figure::Figure;
use crate::text::printable;

const SIZE: f64 = 480.0;
const MARGIN: f64 = 24.0;
/// The height of the legend, below the network.
const LEGEND: f64 = 30.0;

/// One actor in a [`Sociogram`].
#[derive(Clone, Debug)]
pub struct Node {
    /// The text inside the circle.
    pub label: String,
    /// The position, in the unit square.
    pub position: [f64; 2],
    /// The radius, in pixels of a picture 480 wide.
    pub radius: f64,
    /// The colour, from [`color`](crate::color).
    pub color: &'static str,
    /// Whether it is drawn faint, with a broken outline.
    pub faint: bool,
}

/// Actors as circles and ties as lines: dark if mutual, and an arrow if not.
#[derive(Clone, Debug)]
pub struct Sociogram {
    /// The actors.
    pub nodes: Vec<Node>,
    /// The ties, by the actors' indices.
    pub ties: Vec<(usize, usize)>,
    /// What the actors' colours mean: each name with its colour.
    pub legend: Vec<(String, &'static str)>,
}

impl Sociogram {
    /// The picture.
    pub fn figure(&self, caption: impl Into<String>) -> Figure {
        let ties: HashSet<_> = self.ties.iter().collect();
        let line = |&(i, j): &(usize, usize)| {
            let (from, to, mutual) =
                (self.nodes.get(i)?, self.nodes.get(j)?, ties.contains(&(j, i)));
            (!mutual || i < j).then(|| tie(from, to, mutual))
        };
        let elements = html! {
            g font-size="10" text-anchor="middle" {
                rect width=(SIZE) height=(SIZE) fill="#fff" stroke="#ccc" {}
                @for line in self.ties.iter().filter_map(line) { (line) }
                @for node in &self.nodes { (circle(node)) }
                (self.legend())
            }
        };
        Figure::new(caption.into(), [SIZE, SIZE + LEGEND], elements)
    }

    fn legend(&self) -> Markup {
        let slots = (self.legend.len() + 2) as f64;
        let at = |slot: f64, color, radius| {
            let position = [slot / slots, (SIZE + LEGEND / 2.0 - MARGIN) / (SIZE - 2.0 * MARGIN)];
            Node { label: String::new(), position, radius, color, faint: false }
        };
        let actors = (0..)
            .map(f64::from)
            .zip(&self.legend)
            .map(|(slot, (name, color))| (slot, circle(&at(slot, color, 7.0)), name.as_str()));
        let ties = [(slots - 2.0, true, "mutual"), (slots - 1.0, false, "one-way")];
        let ties = ties.map(|(slot, mutual, name)| {
            (slot, tie(&at(slot - 0.15, "", 0.0), &at(slot + 0.07, "", 0.0), mutual), name)
        });
        html! {
            @for (slot, symbol, name) in actors.chain(ties) {
                @let [x, y] = pixels(&at(slot, "", 0.0));
                (symbol)
                text x=(rounded(x + 13.0)) y=(rounded(y + 4.5)) font-size="13" text-anchor="start" {
                    (printable(name))
                }
            }
        }
    }
}

fn rounded(pixels: f64) -> String {
    format!("{pixels:.1}")
}

fn pixels(node: &Node) -> [f64; 2] {
    node.position.map(|unit| MARGIN + unit * (SIZE - 2.0 * MARGIN))
}

fn tie(from: &Node, to: &Node, mutual: bool) -> Markup {
    let ([x1, y1], [x2, y2]) = (pixels(from), pixels(to));
    let (color, width) = if mutual { ("#333", 1.5) } else { ("#999", 0.8) };
    let angle = (y1 - y2).atan2(x1 - x2).to_degrees();
    html! {
        path d=(format!("M{x1:.1} {y1:.1}L{x2:.1} {y2:.1}")) stroke=(color) stroke-width=(width) {}
        @if !mutual {
            path d=(format!("M{:.1} 0l8 3v-6z", to.radius)) fill=(color)
                transform=(format!("translate({x2:.1} {y2:.1}) rotate({angle:.1})")) {}
        }
    }
}

fn circle(node: &Node) -> Markup {
    let [x, y] = pixels(node);
    html! {
        circle cx=(rounded(x)) cy=(rounded(y)) r=(rounded(node.radius)) fill=(node.color) stroke="#222"
            fill-opacity=[node.faint.then_some("0.3")] stroke-dasharray=[node.faint.then_some("3 2")] {}
        text x=(rounded(x)) y=(rounded(y + 3.5)) { (printable(&node.label)) }
    }
}

/// Positions in the unit square at which tied actors are near and no two overlap, after Fruchterman
/// and Reingold (1991). A tie's attraction grows with the number of times it is listed. The cost is quadratic.
pub fn spring_layout(actors: usize, ties: &[(usize, usize)]) -> Vec<[f64; 2]> {
    const ROUNDS: usize = 500;
    // Start on a spiral, because forces that start symmetric stay symmetric.
    let on_spiral = |k: usize| {
        <[f64; 2]>::from((2.4 * k as f64).sin_cos()).map(|x| x * (k as f64 / actors as f64).sqrt())
    };
    let mut positions: Vec<[f64; 2]> = (0..actors).map(on_spiral).collect();
    let mut attraction = vec![vec![0.0; actors]; actors];
    for &(i, j) in ties.iter().filter(|&&(i, j)| i.max(j) < actors) {
        attraction[i][j] += actors as f64 / ties.len() as f64;
        attraction[j][i] = attraction[i][j];
    }
    let spacing = (actors as f64).sqrt().recip();
    for round in 0..ROUNDS {
        let longest_move = 0.2 * (1.0 - round as f64 / ROUNDS as f64).powi(2);
        for i in 0..actors {
            // An attraction to the centre keeps isolates in the picture.
            let mut force = positions[i].map(|coordinate| -coordinate);
            for j in (0..actors).filter(|&j| j != i) {
                let away = [positions[i][0] - positions[j][0], positions[i][1] - positions[j][1]];
                let distance = (away[0].hypot(away[1]) / spacing).max(1e-6);
                let repulsion =
                    distance.powi(-2) + 8.0 * distance.powi(-5) - 0.5 * attraction[i][j] * distance;
                force = [force[0] + repulsion * away[0], force[1] + repulsion * away[1]];
            }
            let scale = (longest_move / force[0].hypot(force[1])).min(0.05);
            positions[i] = [positions[i][0] + scale * force[0], positions[i][1] + scale * force[1]];
        }
    }
    for axis in 0..2 {
        let lowest = positions.iter().map(|position| position[axis]).fold(f64::INFINITY, f64::min);
        let range = positions.iter().map(|position| position[axis] - lowest).fold(1e-9, f64::max);
        positions
            .iter_mut()
            .for_each(|position| position[axis] = (position[axis] - lowest) / range);
    }
    positions
}
