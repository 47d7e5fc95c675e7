//! Lets the web side visit a simulation, as it would the actor.

use std::sync::Arc;

use tokio::sync::{mpsc, watch};

use super::{
    Handle, Outside, Simulation,
    librarian::Librarian,
    stream::{Input, Stream},
};
use crate::chat::Time;

pub struct Reception {
    inputs: mpsc::Receiver<Input>,
    librarian: watch::Sender<Arc<Librarian>>,
    clock: watch::Sender<Time>,
    /// How many steps the simulation had taken when the librarian was made.
    steps_seen: u64,
}

impl Reception {
    pub fn open(simulation: &Simulation<impl Outside>) -> anyhow::Result<(Self, Handle)> {
        let (stream, inputs) = Stream::new();
        let (librarian, watched) = watch::channel(simulation.librarian()?);
        let (clock, time) = watch::channel(simulation.now());
        let handle = Handle { stream, librarian: watched, simulated_time: Some(time) };
        Ok((Self { inputs, librarian, clock, steps_seen: simulation.steps() }, handle))
    }

    /// Carries out the orders that wait, and shows the simulation as it then is.
    pub fn attend(&mut self, simulation: &mut Simulation<impl Outside>) -> anyhow::Result<()> {
        let mut answers = Vec::new();
        while let Ok(Input::AdminRequest(obey)) = self.inputs.try_recv() {
            answers.push(simulation.obey(obey)?);
            simulation.run_until(simulation.now())?;
        }
        self.clock.send_replace(simulation.now());
        if std::mem::replace(&mut self.steps_seen, simulation.steps()) != simulation.steps() {
            self.librarian.send_replace(simulation.librarian()?);
        }
        answers.into_iter().for_each(|answer| answer());
        Ok(())
    }
}
