//! The application as the developer portal has it: its invite link, and settings that break the bot.

use serenity::all::{
    ApplicationId, CurrentApplicationInfo, InstallationContext, Permissions, Scope,
};

use crate::engine::words::all_of;

/// By their names in Discord's settings.
const NEEDED: [(Permissions, &str); 5] = [
    (Permissions::VIEW_CHANNEL, "View Channel"),
    (Permissions::SEND_MESSAGES, "Send Messages"),
    (Permissions::SEND_MESSAGES_IN_THREADS, "Send Messages in Threads"),
    (Permissions::EMBED_LINKS, "Embed Links"),
    (Permissions::ATTACH_FILES, "Attach Files"),
];

pub fn missing_permissions(held: Permissions) -> Vec<&'static str> {
    let lacks = |needed| !held.administrator() && !held.contains(needed);
    NEEDED.into_iter().filter(|(needed, _)| lacks(*needed)).map(|(_, name)| name).collect()
}

pub fn invite_link(application: ApplicationId) -> String {
    let needed: Permissions = NEEDED.into_iter().map(|(needed, _)| needed).collect();
    format!(
        "https://discord.com/oauth2/authorize?client_id={application}\
         &scope=bot+applications.commands&permissions={}",
        needed.bits()
    )
}

/// Warns of each setting under which commands would appear and the bot would stay silent.
pub fn check_settings(application: &CurrentApplicationInfo) {
    let warn = |is_wrong: bool, remedy: &str| {
        if is_wrong {
            tracing::warn!("at https://discord.com/developers/applications, {remedy}");
        }
    };
    warn(
        application.interactions_endpoint_url.as_ref().is_some_and(|url| !url.is_empty()),
        "empty Interactions Endpoint URL under General Information, or the bot will hear nothing",
    );
    warn(
        application.bot_require_code_grant,
        "turn off Requires OAuth2 Code Grant on the Bot page, or the invite link will fail",
    );
    let installs = &application.integration_types_config;
    let to_server = installs.get(&InstallationContext::Guild);
    warn(
        to_server.is_none() && !installs.is_empty(),
        "tick Guild Install on the Installation page, or no server can add the bot",
    );
    let defaults = to_server.and_then(|install| install.oauth2_install_params.as_ref());
    let defaults = defaults.or(application.install_params.as_ref());
    if let Some(defaults) = defaults.filter(|_| application.custom_install_url.is_none()) {
        let scope = (!defaults.scopes.contains(&Scope::Bot)).then_some("the bot scope");
        let missing = [Vec::from_iter(scope), missing_permissions(defaults.permissions)].concat();
        let remedy = format!(
            "add {} to Default Install Settings on the Installation page, or a server that uses \
             Add App may get commands whose results are never posted",
            all_of(&missing)
        );
        warn(!missing.is_empty(), &remedy);
    }
}
