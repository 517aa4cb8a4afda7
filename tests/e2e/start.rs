//! Starting and stopping.

use serde_json::json;

use crate::standin::{APPLICATION, Bot, Database, Discord, Fault, Route, TOKEN, permission};

async fn failed_start(mut bot: Bot) -> (Option<i32>, String) {
    bot.spawn();
    (bot.exit().await.code(), bot.logs())
}

#[tokio::test]
async fn with_no_token_it_says_how_to_get_one() {
    let (discord, database) = (Discord::start().await, Database::sqlite());
    let (code, said) = failed_start(Bot::new(&discord, &database).without("DISCORD_TOKEN")).await;
    assert_eq!(code, Some(2));
    assert!(said.contains("Reset Token") && said.contains("galloper play"), "{said}");
    assert_eq!(discord.calls(|_| true), 0);
}

#[tokio::test]
async fn a_bad_setting_stops_the_start_with_its_name_and_cause() {
    let (discord, database) = (Discord::start().await, Database::sqlite());
    for (name, value, cause) in [
        ("DISCORD_TOKEN", "hunter2 and more", "no spaces"),
        ("DISCORD_TOKEN", "hunter2", "does not accept it"),
        ("DATABASE_URL", "mysql://ann:hunter2@localhost/games", "postgres:// or sqlite://"),
        ("DATABASE_URL", "postgres://ann:hunter2@localhost:port/games", "port"),
        ("DATABASE_URL", "sqlite://no/such/folder/games.db", "unable to open"),
        ("RUST_LOG", "galloper=loud", "Try info or debug"),
        ("GALLOPER_SHARDS", "1-16/16", "count from 0"),
        ("GALLOPER_GLOBAL_RATE", "0", "a whole number from 1"),
        ("GALLOPER_EDIT_REST", "61", "seconds, from 0 to 60"),
        ("GALLOPER_USER_RATE", "many", "a whole number from 1"),
        ("GALLOPER_CONFIG", "nowhere", "cannot read the folder"),
    ] {
        let (code, said) = failed_start(Bot::new(&discord, &database).env(name, value)).await;
        assert_eq!(code, Some(1), "{said}");
        assert!(said.contains(&format!("{name}: ")) && said.contains(cause), "{said}");
        assert!(!said.contains("hunter2"), "{said}");
    }
    assert_eq!(discord.logins(), 0);
}

#[tokio::test]
async fn a_token_in_a_dot_env_file_is_all_that_it_needs() {
    let (discord, database) = (Discord::start().await, Database::sqlite());
    let mut bot = Bot::new(&discord, &database).without("DISCORD_TOKEN").without("DATABASE_URL");
    std::fs::write(bot.folder().join(".env"), format!("DISCORD_TOKEN={TOKEN}\n")).unwrap();
    bot.start().await;
    assert!(bot.folder().join("galloper.db").exists());
    assert!(bot.logs().contains(&format!("oauth2/authorize?client_id={APPLICATION}&")));
    bot.until_logged("logged in").await;
    assert!(bot.terminate().await.success());
    assert!(!bot.logs().contains("WARN"), "{}", bot.logs());
}

#[tokio::test]
async fn it_starts_through_passing_faults() {
    let (discord, database) = (Discord::start().await, Database::fresh().await);
    discord.fail_next(Route::Commands, Fault::PASSING);
    discord.fail_next(Route::Gateway, &[Fault::ErrorBefore]);
    let _bot = Bot::new(&discord, &database).started().await;
    assert_eq!((discord.logins(), discord.faults_injected()), (1, Fault::PASSING.len() + 1));
}

#[tokio::test]
async fn an_app_with_activities_starts_and_keeps_its_launch_command() {
    let (discord, database) = (Discord::start().await, Database::sqlite());
    discord.enable_activities();
    let launch = discord.commands().remove(0);
    let _bot = Bot::new(&discord, &database).started().await;
    assert!(discord.commands().contains(&launch));
}

#[tokio::test]
async fn a_portal_setting_that_would_silence_the_bot_is_named_at_the_start() {
    let install = |scopes: &[&str], permissions: u64| {
        let params = json!({ "scopes": scopes, "permissions": permissions.to_string() });
        json!({ "0": { "oauth2_install_params": params } })
    };
    let (installs, both) = ("integration_types_config", ["applications.commands", "bot"]);
    for (name, value, warning) in [
        (installs, install(&both, permission::USUAL), None),
        (installs, install(&both[..1], 0), Some("the bot scope")),
        (installs, install(&both, permission::VIEW_CHANNEL), Some("Embed Links")),
        (installs, json!({ "1": {} }), Some("Guild Install")),
        ("bot_require_code_grant", json!(true), Some("Code Grant")),
        ("interactions_endpoint_url", json!("https://example.com"), Some("Endpoint URL")),
    ] {
        let (discord, database) = (Discord::start().await, Database::sqlite());
        discord.configure(name, value);
        let logs = Bot::new(&discord, &database).started().await.logs();
        let warned = logs.lines().find(|line| line.contains("WARN"));
        assert_eq!(warned.is_some(), warning.is_some(), "{name}: {logs}");
        assert!(warned.unwrap_or_default().contains(warning.unwrap_or_default()), "{logs}");
    }
}
