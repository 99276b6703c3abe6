//! Recognises polls and waits: commands that are rightly repeated, because their answer changes by itself.

use super::{Part, among, powershell, reads};

const WAITERS: &str = "sleep wait watch ping pg_isready pgrep pidof ps top jobs lsof ss netstat journalctl wait-on \
    wait-for-it wait-for-it.sh dockerize inotifywait dig nslookup squeue qstat nvidia-smi tasklist";
const CMDLETS: &str = "start-sleep wait-process wait-job get-process get-job get-service test-connection \
    test-netconnection invoke-webrequest invoke-restmethod";

pub fn waits(part: &Part) -> bool {
    let [first, second, _] = part.subcommands();
    let asks = |verbs| among(first, verbs) || among(second, verbs);
    part.inner.iter().any(waits)
        || match part.tool() {
            "tail" => part.has_letter('f') || part.has_letter('F') || part.has("--follow --pid"),
            "curl" | "wget" => reads::is_download(part),
            "nc" | "ncat" => part.has_letter('z'),
            "kill" => part.has("-0"),
            "redis-cli" | "mysqladmin" => part.has("ping PING status"),
            "gh" | "glab" => asks("view checks watch status list") || first == "api" && !part.has("-X --method -f -F"),
            "kubectl" | "oc" | "helm" => asks("get describe logs wait status top"),
            "docker" | "docker-compose" => {
                asks("ps logs inspect wait info stats top") || part.has("pg_isready ping healthcheck")
            }
            "systemctl" | "service" | "supervisorctl" | "pm2" | "pg_ctl" | "launchctl" => {
                asks("status is-active list logs")
            }
            "aws" | "gcloud" | "az" | "vercel" | "fly" | "flyctl" | "heroku" => part
                .texts()
                .any(|text| text.starts_with("describe") || among(text, "wait status logs list show inspect")),
            "git" => among(first, "fetch ls-remote"),
            "tmux" => among(first, "capture-pane has-session ls"),
            tool => among(tool, WAITERS) || powershell::cmdlet(tool).is_some_and(|cmdlet| among(&cmdlet, CMDLETS)),
        }
}
