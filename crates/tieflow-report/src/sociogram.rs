//! Pictures of a small directed network.

use std::collections::HashSet;

use crate::figure::{Figure, text};

const SIZE: f64 = 480.0;
const MARGIN: f64 = 24.0;
/// The height of the legend, below the network.
const LEGEND: f64 = 30.0;

/// One actor in a [`Sociogram`].
#[derive(Clone, Debug)]
pub struct Node {
    /// The text inside the circle.
    pub label: String,
    /// The place, in the unit square.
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
        let mut svg = format!(
            "<g font-size=\"10\" text-anchor=\"middle\">\
             <rect width=\"{SIZE}\" height=\"{SIZE}\" fill=\"#fff\" stroke=\"#ccc\"/>"
        );
        for &(i, j) in &self.ties {
            let mutual = ties.contains(&(j, i));
            if let (Some(from), Some(to)) = (self.nodes.get(i), self.nodes.get(j))
                && (!mutual || i < j)
            {
                svg += &tie(from, to, mutual);
            }
        }
        svg.extend(self.nodes.iter().map(circle));
        Figure::new(caption.into(), [SIZE, SIZE + LEGEND], &(svg + &self.key() + "</g>"))
    }

    fn key(&self) -> String {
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
        let entry = |(slot, symbol, name): (f64, String, &str)| {
            let [x, y] = pixels(&at(slot, "", 0.0));
            format!(
                "{symbol}<text x=\"{:.1}\" y=\"{:.1}\" font-size=\"13\" text-anchor=\"start\">{}</text>",
                x + 13.0,
                y + 4.5,
                text(name)
            )
        };
        actors.chain(ties).map(entry).collect()
    }
}

fn pixels(node: &Node) -> [f64; 2] {
    node.position.map(|unit| MARGIN + unit * (SIZE - 2.0 * MARGIN))
}

fn tie(from: &Node, to: &Node, mutual: bool) -> String {
    let ([x1, y1], [x2, y2]) = (pixels(from), pixels(to));
    let (color, width) = if mutual { ("#333", 1.5) } else { ("#999", 0.8) };
    let line = format!(
        "<path d=\"M{x1:.1} {y1:.1}L{x2:.1} {y2:.1}\" stroke=\"{color}\" stroke-width=\"{width}\"/>"
    );
    if mutual {
        return line;
    }
    let angle = (y1 - y2).atan2(x1 - x2).to_degrees();
    format!(
        "{line}<path d=\"M{:.1} 0l8 3v-6z\" fill=\"{color}\" transform=\"translate({x2:.1} {y2:.1}) rotate({angle:.1})\"/>",
        to.radius
    )
}

fn circle(node: &Node) -> String {
    let ([x, y], Node { radius, color, .. }) = (pixels(node), node);
    let faint = if node.faint { " fill-opacity=\"0.3\" stroke-dasharray=\"3 2\"" } else { "" };
    format!(
        "<circle cx=\"{x:.1}\" cy=\"{y:.1}\" r=\"{radius:.1}\" fill=\"{color}\" stroke=\"#222\"{faint}/>\
         <text x=\"{x:.1}\" y=\"{:.1}\">{}</text>",
        y + 3.5,
        text(&node.label)
    )
}

/// Places in the unit square at which tied actors are near and no two overlap, after Fruchterman
/// and Reingold (1991). A tie that is listed more often pulls harder. The cost is quadratic.
pub fn spring_layout(actors: usize, ties: &[(usize, usize)]) -> Vec<[f64; 2]> {
    const ROUNDS: usize = 500;
    // A spiral has no symmetry for the forces to get stuck in.
    let on_spiral = |k: usize| {
        <[f64; 2]>::from((2.4 * k as f64).sin_cos()).map(|x| x * (k as f64 / actors as f64).sqrt())
    };
    let mut places: Vec<[f64; 2]> = (0..actors).map(on_spiral).collect();
    let mut pulls = vec![vec![0.0; actors]; actors];
    for &(i, j) in ties.iter().filter(|&&(i, j)| i.max(j) < actors) {
        pulls[i][j] += actors as f64 / ties.len() as f64;
        pulls[j][i] = pulls[i][j];
    }
    let spacing = (actors as f64).sqrt().recip();
    for round in 0..ROUNDS {
        let longest_move = 0.2 * (1.0 - round as f64 / ROUNDS as f64).powi(2);
        for i in 0..actors {
            // A pull to the centre keeps isolates in the picture.
            let mut force = places[i].map(|coordinate| -coordinate);
            for j in (0..actors).filter(|&j| j != i) {
                let away = [places[i][0] - places[j][0], places[i][1] - places[j][1]];
                let distance = (away[0].hypot(away[1]) / spacing).max(1e-6);
                let push =
                    distance.powi(-2) + 8.0 * distance.powi(-5) - 0.5 * pulls[i][j] * distance;
                force = [force[0] + push * away[0], force[1] + push * away[1]];
            }
            let scale = (longest_move / force[0].hypot(force[1])).min(0.05);
            places[i] = [places[i][0] + scale * force[0], places[i][1] + scale * force[1]];
        }
    }
    for axis in 0..2 {
        let lowest = places.iter().map(|place| place[axis]).fold(f64::INFINITY, f64::min);
        let range = places.iter().map(|place| place[axis] - lowest).fold(1e-9, f64::max);
        places.iter_mut().for_each(|place| place[axis] = (place[axis] - lowest) / range);
    }
    places
}
