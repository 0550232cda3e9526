//! `rabbitstew drive`: Richter's debugging mode, in which a person takes the brain's place.

mod lap;

use std::sync::{Arc, Mutex, PoisonError};

use axum::Router;
use axum::body::Bytes;
use axum::extract::State;
use axum::http::{HeaderMap, StatusCode};
use axum::response::{Html, IntoResponse};
use axum::routing::{get, post};
use report::viewer::{Contents, Viewer};
use study::{Condition, Error};

use self::lap::Lap;
use crate::serving::{self, Token, json, off_thread};
use crate::studies::{Choice, StudyArguments};

#[derive(clap::Args)]
pub(crate) struct Arguments {
    #[command(flatten)]
    study: StudyArguments,
    #[command(flatten)]
    choice: Choice,
    #[command(flatten)]
    serving: serving::Arguments,
}

pub(crate) fn drive(arguments: &Arguments) -> Result<String, Error> {
    let (_, mut study) = arguments.study.load()?;
    let (condition, population) = arguments.choice.places(&study)?;
    let condition = study.conditions.swap_remove(condition);
    let seed = condition.seed().name("drive");
    let Condition { world, populations, .. } = condition;
    let population = &populations[population];
    let unfit = |why: &dyn std::fmt::Display| {
        Error::Input(format!("the robot cannot start: {why}; try another --seed"))
    };
    let robot = population.breed.robot(&population.founder(seed)).map_err(|why| unfit(&why))?;
    let entrant = world.enter(robot).map_err(|why| unfit(&why))?;
    let lap = Lap::new(world, entrant, population.name.clone(), seed);

    let viewer = Viewer::get().map_err(|why| Error::Failed(why.into()))?;
    let page = viewer.page(&Contents { drive: Some(lap.vehicle()), ..Contents::default() });
    let (server, token) = (arguments.serving.bind()?, Token::draw()?);
    let address = format!("{}#token={}", server.home, token.0);
    server.serve(address, None, routes(page, Garage { token, lap: Mutex::new(lap) }))
}

struct Garage {
    token: Token,
    lap: Mutex<Lap>,
}

fn routes(page: String, garage: Garage) -> Router {
    let command = |answer: fn(&mut Lap, &[u8]) -> Result<String, Error>| {
        post(async move |State(garage): State<Arc<Garage>>, headers: HeaderMap, wish: Bytes| {
            if !garage.token.is_in(&headers) {
                return (
                    StatusCode::FORBIDDEN,
                    "To drive, open the address that `rabbitstew drive` printed.",
                )
                    .into_response();
            }
            off_thread(move || {
                json(answer(&mut garage.lap.lock().unwrap_or_else(PoisonError::into_inner), &wish))
            })
            .await
        })
    };
    Router::new()
        .route("/", get(Html(page)))
        .route("/drive/start", command(|lap, _| Ok(lap.restart())))
        .route("/drive/step", command(Lap::advance))
        .route("/drive/replay", command(|lap, _| Ok(lap.replay())))
        .with_state(Arc::new(garage))
}
