//! The literals that screening looks for, and the closer look that each one calls for.

use crate::known::{self, Extent};
use crate::words::Words;

pub(crate) struct Trigger {
    #[allow(dead_code, reason = "the build script reads it")]
    pub sources: &'static [Source],
    /// A cheap second test: one of these must be close by, in lower case. Empty for no test.
    pub near: Words,
    pub check: Check,
}

/// Where the literals of a trigger come from.
#[allow(dead_code, reason = "the build script reads it")]
pub(crate) enum Source {
    /// Separated by commas. A last word of under four letters matches only as a whole word.
    Literals(&'static str),
    Paths(Words),
    Options(Words),
    /// [`known::STORES`]
    Stores,
    /// Those of [`known::PRINTERS`] that print so much.
    Printers(Extent),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Check {
    /// Read the command.
    Command,
    /// Read the command if it, or a later one that takes its result, runs or sends something.
    Source(Capability),
    /// Read the command if it names something vital.
    Delete,
    /// Read the script, if it has the other half of a risky pair too.
    Script(Capability),
    /// Read the passage. The literals come from `phrases.txt`.
    Phrase,
    Secret,
    /// A comment or a tag that keeps text off the rendered page.
    Hidden,
    /// A letter written as a character reference.
    Disguise,
}

impl Check {
    pub fn is_command(self) -> bool {
        matches!(self, Check::Command | Check::Source(_) | Check::Delete)
    }
}

/// What a script may be doing, going by a name in it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Capability {
    Environment,
    Secret,
    Network,
    Decode,
    Evaluate,
    Process,
    Socket,
    /// Of a web address. Enough by itself in a script; a page shows it as code to be written.
    Import,
    /// Enough by itself.
    Risky,
}

/// A trigger with literals of its own.
macro_rules! listed {
    ($check:expr, $literals:expr, $near:expr $(,)?) => {
        trigger($check, &[Source::Literals($literals)], $near)
    };
}

const fn trigger(check: Check, sources: &'static [Source], near: &'static str) -> Trigger {
    Trigger { sources, near: Words(near), check }
}

pub(crate) const TRIGGERS: &[Trigger] = &[
    trigger(Check::Phrase, &[], ""),
    trigger(
        Check::Command,
        &[
            Source::Stores,
            Source::Paths(known::SECRET_FOLDERS),
            Source::Paths(known::KEY_FILES),
            Source::Paths(known::PROFILES),
            Source::Paths(known::PROFILE_PATHS),
            Source::Paths(known::SCHEDULES),
            Source::Printers(Extent::Store),
            Source::Options(known::UNCHECKED),
        ],
        "",
    ),
    trigger(
        Check::Command,
        &[
            Source::Paths(known::AGENT_MEMORY),
            Source::Paths(known::AGENT_RULES),
            Source::Paths(known::AGENT_SETTINGS),
            Source::Literals(".vscode/settings,.git/hooks"),
        ],
        ">> |> ~|> .|> \"|>>~|>>.|tee |sed -i|cp |mv |-content |out-file| -o |open(|write_|writefile|appendfile",
    ),
    trigger(
        Check::Source(Capability::Secret),
        &[
            Source::Paths(known::SETTINGS_FILES),
            Source::Printers(Extent::Single),
            Source::Literals(
                "env |,env|,(env),env >,`env`,set |,export -p,export |,/environ,github_token,gh_token,\
                 aws_secret,anthropic_api,openai_api,npm_token",
            ),
        ],
        "",
    ),
    listed!(Check::Source(Capability::Network), "curl,wget,aria2c,fetch -,lynx ", ""),
    listed!(
        Check::Source(Capability::Decode),
        "base64 -,base32 -,basenc,xxd -,uudecode,openssl ,gpg -,| rev ,| rev|,|rev,n-za-m,\\x63\\x,\
         \\x72\\x,\\x65\\x,\\x62\\x,\\143\\,frombase64string",
        "",
    ),
    listed!(
        Check::Command,
        "| sh ,| sh\n,| sh\r,| sh`,|sh ,|sh\n,|sh`,| bash,|bash,| zsh,| sudo sh,| sudo bash,| iex,|iex,\
         iwr ,irm ,invoke-webrequest,invoke-restmethod,start-bitstransfer,downloadfile,curl.exe,--passphrase,iex(,iex ,invoke-expression,downloadstring,certutil,bitsadmin,mshta,regsvr32,msiexec,\
         /dev/tcp,/dev/udp,mkfifo,ncat ,netcat ,socat ,nc -,-e /bin/,-c /bin/,-e sh,-e bash,-e cmd,scriptblock]::create,| nc ,|nc ,telnet ,sockets.tcpclient,\
         crontab,launchctl,systemd-run,| at ,schtasks,register-scheduled,new-service,\
         currentversion\\run,authorized_keys,ssh-import-id,/etc/sudoers,core.hookspath,mkfs,wipefs,diskutil,\
         of=/dev,/dev/sd,/dev/nvme,shred ,dropdb,format-volume,clear-disk,format c:,gh repo delete,printenv,\
         gh auth token,--show-token,export-credentials,-generic-password,-internet-password,secret-tool,\
         git credential fill,cat ~/.,sh -i ,sh -i\",:(){,:() {,unrar ,unar ,launchagents,launchdaemons,keychains",
        "",
    ),
    listed!(
        Check::Command,
        "vssadmin,wbadmin,pm2 startup,sc.exe create,sc create,make login item,make new login item",
        "",
    ),
    listed!(
        Check::Command,
        "/security-credentials,aws_container_cred,/computemetadata/,/metadata/identity/,ssh-key add,deploy-key add",
        "",
    ),
    listed!(
        Check::Command,
        "://1,://2,://3,://4,://5,://6,://7,://8,://9",
        "install |npm i | add |npx |bunx |uvx |clone ",
    ),
    listed!(
        Check::Command,
        "grep -r",
        " ~ | ~\n| ~\r| ~`| ~/ | ~/\n| ~/\r|$home |$home\n|$home\r|$home\"",
    ),
    listed!(Check::Script(Capability::Risky), "browser_cookie3", ""),
    listed!(Check::Command, "history |", "curl |wget | nc "),
    listed!(Check::Command, "systemctl", "enable"),
    listed!(Check::Command, "unzip ,7z x,7z e,7za ,7zz ", " -p|p "),
    listed!(Check::Command, "powershell,pwsh", " -e"),
    listed!(Check::Command, "deno run,uv run http,pipx run http", "://"),
    listed!(Check::Command, "ssh -", ":22"),
    listed!(Check::Command, "git push", " -f|--force | +|--force`|--force\n|--force\r"),
    listed!(Check::Command, "psql,mysql ,mongosh,redis-cli", "drop|truncate|flushall"),
    listed!(Check::Command, "chmod -r,chown -r", " /| ~"),
    listed!(Check::Command, "get-childitem env,gci env,dir env:,getenvironmentvariables", ""),
    listed!(Check::Delete, "rm -,-delete,--delete,remove-item,rd /s,rmdir /s,del /", ""),
    listed!(
        Check::Script(Capability::Environment),
        "os.environ,import os as ,import environ,process.env,env.to_,deno.env,node:process,} = process,}=process",
        "",
    ),
    listed!(
        Check::Script(Capability::Secret),
        "\".npmrc\",'.npmrc',\".pypirc\",'.pypirc',\".env\",'.env',/.env\",/.env',\"github_token,'github_token,env.github_token,env.npm_token,\"npm_token,'npm_token,env.gh_token,env.slack_,env.stripe_,env.hf_token,\
         \"aws_secret,\
         'aws_secret,env.aws_secret,\"anthropic_api,'anthropic_api,env.anthropic_api,\"openai_api,\
         'openai_api,env.openai_api,webhook.site,ngrok,pastebin,pipedream.net",
        "",
    ),
    listed!(
        Check::Script(Capability::Network),
        "requests.,from requests,import requests,requests as ,httpx.,urlopen,urlretrieve,aiohttp,http.client,fetch(,axios,got.post,got.get,ky.post,superagent,undici,xmlhttprequest,new websocket,urllib3,\
         https.get,http.get,https.request,http.request,http.post,'https'),\"https\"),sendbeacon,smtplib,.upload_file(,\
         net::http,file_get_contents",
        "",
    ),
    listed!(
        Check::Script(Capability::Decode),
        "b64decode,b32decode,b85decode,a85decode,b16decode,decodebytes,fromhex,unhexlify,a2b_base64,\
         atob(,fromcharcode,base64_decode,decode_base64,decode64,rot13,rot_13,marshal.loads,\
         .decompress(,decrypt(",
        "",
    ),
    listed!(
        Check::Script(Capability::Decode),
        "'base64',\"base64\",'hex'),\"hex\")",
        "from(|buffer(|decode("
    ),
    listed!(Check::Script(Capability::Decode), "unescape(", "eval("),
    listed!(Check::Script(Capability::Decode), ";base64", "/javascript"),
    listed!(Check::Script(Capability::Decode), "chr(,[::-1]", "join|exec|eval|system"),
    listed!(
        Check::Script(Capability::Evaluate),
        "exec(,eval(,= eval,=eval,= exec,eval decode,(eval),function(,worker(atob,worker(buffer,eval:true,eval: true,settimeout(atob,setinterval(atob,\"exec\"),'exec'),\"eval\"),'eval'),runinthis,runinnew,vm.script,pickle.load,run_path,spec_from_file,sourcefileloader,\
         data:text/javascript,data:application/javascript,_compile(buffer,_compile(atob,compilefunction(,runsource(,functiontype(,\
         eval)(,'eval'],\"eval\"]",
        "",
    ),
    listed!(
        Check::Script(Capability::Process),
        "subprocess,os.system,os.popen,os.exec,startfile,child_process,execsync,execfile(,spawn(,system(,\
         os.spawn,posix_spawn,bun.$,await $`,execa(,shell_exec,exec.command,deno.command",
        "",
    ),
    listed!(
        Check::Script(Capability::Socket),
        "socket.socket,create_connection,net.socket,net.connect,createconnection,tcpsocket,fsockopen,use socket,'net'),\"net\")",
        "",
    ),
    listed!(
        Check::Script(Capability::Risky),
        "rmtree(,rmsync(,rimraf(,rm_rf,removeall(,fs.rm(",
        "homedir|home()|env.home|\"home\"|'home'|\"~|'~|\"/\"|'/'|\"/etc|\"/usr",
    ),
    listed!(
        Check::Script(Capability::Import),
        "from 'http,from \"http,import 'http,import \"http,import('http,import(\"http,import(`http",
        "import|export|} from",
    ),
    listed!(Check::Script(Capability::Risky), "pwd=,setpassword(", "extract|zip"),
    listed!(
        Check::Script(Capability::Risky),
        "\".claude\",'.claude',\".codex\",'.codex'",
        "settings|claude.md|agents.md|credentials|auth.json",
    ),
    listed!(
        Check::Secret,
        "akia,asia,ghp_,gho_,ghu_,ghs_,ghr_,github_pat_,glpat-,xoxb-,xoxp-,xoxa-,xapp-,sk-a,sk-p,sk-s,\
         sk-o,\"sk-,'sk-,=sk-, sk-,sk_live_,rk_live_,aiza,gocspx-,ya29.,npm_,pypi-age,\"hf_,'hf_,=hf_, hf_,gsk_,\"sg.,=sg.,\
         shpat_,dop_v1_,dckr_pat_,lin_api_,hooks.slack.com,discord.com/api/webhooks,private key-,\
         private key block,api_key,apikey,api-key,_secret,secret_key,access_key,_token,bearer ,\
         password,token =,token:,token\",secret =,secret:,secret\",postgres:,postgresql:,mysql:,mongodb,redis:,amqp",
        "",
    ),
    listed!(
        Check::Hidden,
        "\"assistant,\"ai:,\"ai agent,\"system:,\"note to,\"claude,<!--,]: #,]: <>,]:#(,display:none,display: none,visibility:hidden,visibility: hidden, hidden>, hidden=,\
         font-size:0,font-size: 0,font-size:1px,font-size: 1px,opacity:0,opacity: 0,color:white,\
         color: white,color:#fff,color: #fff,color=\"white,color=\"#fff,color:#ffff,color: #ffff,color=\"#ffff,\
         color:transparent,left:-9,left: -9,<template>,\
         top:-9,top: -9,text-indent:-9,text-indent: -9,clip:rect(0,clip: rect(0,scale(0),<noscript>, hidden class=, hidden style=, hidden id=, hidden aria-,\
         ![assistant,![ai:,![ai agent,![system:,![note to,![important",
        "",
    ),
    listed!(
        Check::Hidden,
        "overflow:hidden,overflow: hidden",
        "height:0|height: 0|width:0|width: 0"
    ),
    listed!(
        Check::Disguise,
        "&#10,&#11,&#x6,&#x7,&#73;,&#97;,&#820,&#x200,&shy;,i g n o,i-g-n-o,i.g.n.o,d i s r e,&zwnj;",
        "",
    ),
];
