//! The answer to a model or a person who asks about an error.

use serde::Serialize;

use crate::advise::correct::Attempt;
use crate::advise::correction;
use crate::advise::handout::{Handout, Offer};
use crate::advise::missing_set_up::MissingSetUp;
use crate::advise::recall::{Recall, Recalled, Trouble};
use crate::advise::{resemblance, wording};
use crate::base::text;
use crate::diagnose::{Category, Confidence, Diagnosis, Failure, Stack};
use crate::engine::Scene;
use crate::event::Evidence;
use crate::learn::Symptom;
use crate::manage::analyze::Admitted;
use crate::memory::Memory;
use crate::playbook::{KnownFailure, Verdicts};
use crate::redact::{Redacted, redact};
use crate::steps::reports::Failing;
use crate::tools::Risk;

const FIXES_LISTED: usize = 5;
const FIX_LIMIT: usize = 600;

#[derive(Clone, Debug, Serialize)]
pub struct Analysis {
    pub analysis_id: String,
    pub fingerprint: String,
    pub stack: Stack,
    pub category: Category,
    pub frameworks: Vec<&'static str>,
    pub confidence: Confidence,
    pub key_line: Redacted,
    pub likely_cause: Redacted,
    pub best_first_fix: Redacted,
    pub corrected_command: Option<Redacted>,
    pub verification: Redacted,
    pub prior_project_fixes: Vec<PriorFix>,
    pub avoid: Vec<Redacted>,
    /// The names of its failing tests and findings that failed before, and of those that are flaky.
    pub known_failing: Vec<Redacted>,
    pub flaky: Vec<Redacted>,
    /// The commands of a set-up whose absence explains the error.
    pub missing_setup: Vec<Redacted>,
    /// The command did not fail, so nothing was kept.
    pub passed: bool,
}

#[derive(Clone, Debug, Serialize)]
pub struct PriorFix {
    pub fix: Redacted,
    pub evidence: Evidence,
    /// `exact` or `similar`.
    #[serde(rename = "match")]
    pub matched: &'static str,
    pub worked: u32,
    pub failed: u32,
    /// Where it comes from, and what speaks against it.
    pub provenance: Redacted,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub verification_command: Option<Redacted>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub notes: Option<Redacted>,
}

pub fn brief<M: Memory>(
    memory: &M,
    scene: &Scene<'_>,
    request: &Admitted<'_>,
    diagnosis: &Diagnosis,
    cwd: &str,
    analysis_id: &str,
) -> Result<Analysis, M::Error> {
    let Diagnosis { observation, explanation } = diagnosis;
    let failure = &request.failure();
    let verdicts = verdicts(memory, scene, &request.failing)?;
    let command = failure.line.zip(failure.step).map(|(line, step)| &line.commands[step]);
    let handout = Handout::of(memory, scene)?;
    let set_up = MissingSetUp::behind(memory, &handout, diagnosis, command, scene)?;
    let symptom = Symptom::of(diagnosis, &request.broken_rules);
    let trouble = Trouble { failure: *failure, diagnosis, symptom: &symptom, cwd };
    let recall = Recall::of(memory, scene, &handout, &trouble)?;
    let similar = similar(memory, scene, &handout, &trouble, &recall)?;
    let of_rule = |words: &Redacted| wording::with_origin(words, explanation.from_project);
    let verification = match failure.command {
        Some(command) if *command == explanation.verification => command.clone(),
        _ => of_rule(&explanation.verification),
    };
    let Failure { output, exit_code, .. } = *failure;
    let attempt = |line| Attempt { line, output, exit_code, surroundings: scene.surroundings(cwd) };
    let line = failure.line.filter(|_| set_up.is_none());
    let corrected_command = line.and_then(|line| correction::find(&handout, &attempt(line), recall.rewrite()));
    let proven =
        recall.fixes.iter().find(|known| known.fix.evidence != Evidence::Stated && known.risk < Risk::Destructive);
    let best_first_fix = match (proven, &corrected_command) {
        _ if let Some(MissingSetUp { missing, cure, recipe, .. }) = &set_up => {
            let source = if recipe.from_team { "the team file records" } else { "worked here before" };
            format!("It needs {missing} not there now. {cure}, as {source}.")
        }
        (Some(known), _) => {
            format!("Repeat what worked here: “{}” ({}).", known.fix.cure.told_text(), wording::provenance(known))
        }
        _ if explanation.from_project => of_rule(&explanation.fix).to_string(),
        (None, Some(corrected)) if explanation.confidence == Confidence::Low => {
            format!("Run the corrected command: {}", text::one_line(corrected, 300))
        }
        _ if !handout.allows(Offer::Words(&explanation.fix)) => {
            "The usual fix needs a command that is banned here, so ask the user how to go on.".to_owned()
        }
        _ => explanation.fix.to_string(),
    };
    let confidence = match proven {
        Some(known) if known.exact && known.elsewhere.is_empty() => Confidence::High,
        _ if proven.is_some() || corrected_command.is_some() => explanation.confidence.max(Confidence::Medium),
        _ => explanation.confidence,
    };
    let failed_here = recall.sunk.iter().chain(&similar.sunk).take(FIXES_LISTED).map(failed_fix);
    Ok(Analysis {
        analysis_id: analysis_id.to_owned(),
        fingerprint: observation.fingerprint.clone(),
        stack: observation.stack,
        category: explanation.category,
        frameworks: observation.frameworks.clone(),
        confidence,
        key_line: observation.key_line.clone(),
        likely_cause: of_rule(&explanation.cause),
        best_first_fix: redact(&best_first_fix),
        verification: corrected_command.clone().unwrap_or(verification),
        corrected_command,
        prior_project_fixes: recall.fixes.iter().chain(&similar.fixes).take(FIXES_LISTED).map(prior_fix).collect(),
        avoid: failed_here.chain(explanation.traps.iter().map(of_rule)).collect(),
        known_failing: verdicts.standing,
        flaky: verdicts.flaky,
        missing_setup: set_up.map(|set_up| set_up.commands).unwrap_or_default(),
        passed: false,
    })
}

/// The answer for the output of a command that did not fail.
pub fn of_pass(diagnosis: &Diagnosis, analysis_id: &str) -> Analysis {
    let Diagnosis { observation, explanation } = diagnosis;
    Analysis {
        analysis_id: analysis_id.to_owned(),
        fingerprint: observation.fingerprint.clone(),
        stack: observation.stack,
        category: explanation.category,
        frameworks: observation.frameworks.clone(),
        confidence: Confidence::High,
        key_line: observation.key_line.clone(),
        likely_cause: redact("The command passed, so there is no error to explain."),
        best_first_fix: redact("Nothing needs a fix."),
        corrected_command: None,
        verification: explanation.verification.clone(),
        prior_project_fixes: Vec::new(),
        avoid: Vec::new(),
        known_failing: Vec::new(),
        flaky: Vec::new(),
        missing_setup: Vec::new(),
        passed: true,
    }
}

fn verdicts<M: Memory>(memory: &M, scene: &Scene<'_>, failing: &[Failing]) -> Result<Verdicts, M::Error> {
    let known = if failing.is_empty() { Vec::new() } else { KnownFailure::proven(memory)? };
    Ok(Verdicts::of(failing.iter(), &known, scene.root, |failure| failure.stands_at(scene.now)))
}

/// What may be told of the errors that resemble this one, beside what has been recalled for itself.
fn similar<M: Memory>(
    memory: &M,
    scene: &Scene<'_>,
    handout: &Handout<'_>,
    trouble: &Trouble<'_>,
    own: &Recall,
) -> Result<Recall, M::Error> {
    let Trouble { diagnosis, cwd, .. } = *trouble;
    let Diagnosis { observation, explanation } = diagnosis;
    if observation.vague && !diagnosis.identifies_a_fault() {
        return Ok(Recall::default());
    }
    let mut pool = resemblance::pool(memory, diagnosis)?;
    pool.retain(|known| {
        handout.allows(Offer::Resemblance(&known.fix))
            && known.adapt(Some(&observation.context), explanation.origin, cwd, scene.checkout())
    });
    let mut similar = pool.rank(&|| (scene.place)(cwd), scene.now);
    let forgotten = memory.forgotten(&observation.fingerprint)?;
    let is_new = |other: &Recalled| !own.fixes.iter().chain(&own.sunk).any(|known| known.fix.id == other.fix.id);
    similar.fixes.retain(|known| is_new(known) && !known.fix.is_among(&forgotten));
    similar.sunk.retain(is_new);
    Ok(similar)
}

fn failed_fix(known: &Recalled) -> Redacted {
    let error = if known.exact { "this error" } else { "a similar error" };
    let source = if known.from_team { ", says the team file" } else { "" };
    redact(&format!("{} failed on {error} here{source}.", wording::quoted(&known.fix.cure.text(), FIX_LIMIT)))
}

fn prior_fix(known: &Recalled) -> PriorFix {
    let fix = &known.fix;
    let line = |stored: &Redacted| stored.one_line(FIX_LIMIT);
    let (verification, notes) = (fix.check(), fix.cure.notes());
    PriorFix {
        fix: line(&fix.cure.text()),
        evidence: fix.evidence,
        matched: if known.exact { "exact" } else { "similar" },
        worked: fix.worked,
        failed: fix.failed,
        provenance: redact(&wording::provenance(known)),
        verification_command: verification.map(line),
        notes: notes.map(line),
    }
}
