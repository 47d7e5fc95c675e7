//! Lets the web side reach a simulation, as it would the actor.

use std::sync::Arc;

use tokio::sync::watch;

use super::{
    Handle, Outside, Simulation,
    search_service::SearchService,
    stream::{Input, Inputs, Stream},
};
use crate::{chat::Time, model::Models};

/// The simulation's end of a [`Handle`].
pub struct SimulationHandle {
    inputs: Inputs,
    models: Models,
    search: watch::Sender<Arc<SearchService>>,
    clock: watch::Sender<Time>,
    /// How many steps the simulation had taken when the search service was made.
    steps_seen: u64,
}

impl SimulationHandle {
    pub fn open(simulation: &Simulation<impl Outside>) -> anyhow::Result<(Self, Handle)> {
        let (stream, inputs) = Stream::new();
        let models = Models::new(&simulation.mind.config().settings)?;
        let (search, watched) = watch::channel(search_in(simulation, &models));
        let (clock, time) = watch::channel(simulation.now());
        let handle = Handle { stream, search: watched, simulated_time: Some(time) };
        Ok((Self { inputs, models, search, clock, steps_seen: simulation.steps }, handle))
    }

    /// Carries out the requests that wait, and shows the simulation as it then is.
    pub fn catch_up(&mut self, simulation: &mut Simulation<impl Outside>) -> anyhow::Result<()> {
        let mut answers = Vec::new();
        while let Some(Input::Step(step)) = self.inputs.pop() {
            answers.push(simulation.take(step)?);
            simulation.run_until(simulation.now())?;
        }
        self.clock.send_replace(simulation.now());
        if std::mem::replace(&mut self.steps_seen, simulation.steps) != simulation.steps {
            self.search.send_replace(search_in(simulation, &self.models));
        }
        answers.into_iter().for_each(|answer| answer());
        Ok(())
    }
}

/// Of the store as it is now.
fn search_in(simulation: &Simulation<impl Outside>, models: &Models) -> Arc<SearchService> {
    SearchService::new(simulation.mind.config().clone(), models.clone(), &simulation.store)
}
