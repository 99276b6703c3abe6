//! `moth hook`: events from agent clients.

pub mod clients;

#[derive(clap::Args)]
pub struct Args {
    #[arg(value_parser = clients::NAMES.to_vec())]
    client: String,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let payload = serde_json::from_reader(std::io::stdin())?;
    if let Some(answer) = clients::serve(&args.client, &payload, &mut |_| Default::default())? {
        println!("{answer}");
    }
    Ok(())
}
