//! Lets the web side reach a simulation, as it would the actors.

use std::sync::Arc;

use tokio::sync::watch;

use super::{
    CastModels, Handle, Handles, Outside, Simulation,
    search_service::SearchService,
    stream::{Input, Inputs, Stream},
};
use crate::chat::{PersonaId, Time};

/// The simulation's end of its [`Handles`].
pub struct SimulationHandle {
    characters: Vec<Served>,
    models: CastModels,
    clock: watch::Sender<Time>,
    /// How many steps the simulation had taken when the search services were made.
    steps_seen: u64,
}

struct Served {
    id: PersonaId,
    inputs: Inputs,
    search: watch::Sender<Arc<SearchService>>,
}

impl SimulationHandle {
    pub fn open(simulation: &Simulation<impl Outside>) -> anyhow::Result<(Self, Handles)> {
        let models = CastModels::new(simulation.characters().map(|(config, _)| &**config))?;
        let (clock, time) = watch::channel(simulation.now());
        let serve = |search: Arc<SearchService>| {
            let ((stream, inputs), id) = (Stream::new(), search.config.cast.me.clone());
            let (search, watched) = watch::channel(search);
            let handle = Handle {
                stream,
                search: watched,
                simulated_time: Some(time.clone()),
                sandbox: <_>::default(),
            };
            (Served { id, inputs, search }, handle)
        };
        let (characters, handles): (_, Vec<_>) =
            searches_in(simulation, &models).map(serve).unzip();
        let steps_seen = simulation.steps;
        Ok((Self { characters, models, clock, steps_seen }, Handles(handles.into())))
    }

    /// Carries out the requests that wait, and shows the simulation as it then is.
    pub fn catch_up(&mut self, simulation: &mut Simulation<impl Outside>) -> anyhow::Result<()> {
        let mut answers = Vec::new();
        for Served { id, inputs, .. } in &mut self.characters {
            while let Some(Input::Step(step)) = inputs.pop() {
                answers.extend(simulation.take(id, step)?);
                simulation.run_until(simulation.now())?;
            }
        }
        self.clock.send_replace(simulation.now());
        if std::mem::replace(&mut self.steps_seen, simulation.steps) != simulation.steps {
            for (served, search) in
                self.characters.iter().zip(searches_in(simulation, &self.models))
            {
                served.search.send_replace(search);
            }
        }
        answers.into_iter().for_each(|answer| answer());
        Ok(())
    }
}

/// With fresh indexes, since the simulation tells only its own of a change.
fn searches_in(
    simulation: &Simulation<impl Outside>,
    models: &CastModels,
) -> impl Iterator<Item = Arc<SearchService>> {
    let characters = simulation.characters();
    characters.map(|(config, store)| {
        SearchService::new(config.clone(), models.of(&config.cast.me).models, store)
    })
}
