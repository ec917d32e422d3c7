//! Finds how far each of a million points is from the nearest of three centres, on vector
//! instructions and all threads.

use gloaming_kernel::ndarray::Array2;
use gloaming_kernel::{Scaling, map_rows, squared_distances};

fn main() {
    let x = Array2::from_shape_fn((1_000_000, 2), |(row, column)| {
        [row / 1000, row % 1000][column] as f64
    });
    let centers = [250.0, 250.0, 750.0, 250.0, 500.0, 750.0];
    let (squares, far) =
        map_rows(x.view(), &Scaling::identity(2), 1, 3, |tile, nearest, distances| {
            squared_distances(tile.columns, &centers, distances);
            nearest[0] = distances[0];
            distances.iter().for_each(|distance| nearest[0].lower_to(distance));
            nearest[0][..tile.rows].iter().filter(|&&square| square > 400.0 * 400.0).count()
        });
    let mean = squares.mapv(f64::sqrt).sum() / x.nrows() as f64;
    println!("The mean distance is {mean:.1}, and {far} points are over 400 from every centre.");
}
