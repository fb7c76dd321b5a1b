//! The literals that screening looks for, and the closer look that each one calls for.

use crate::prose::Topic;
use crate::words::Words;

pub(crate) struct Cue {
    /// Separated by commas; each has at least four bytes.
    pub literals: &'static str,
    /// A cheap second test: one of these must be close by, in lower case. Empty for no test.
    pub near: Words,
    pub look: Look,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Look {
    /// Read the command.
    Command,
    /// Read the command if it, or a later one that takes its result, runs or sends something.
    Source(Mark),
    /// Read the command if it names something vital.
    Delete,
    /// Read the script, if it has the other half of a risky pair too.
    Script(Mark),
    Phrase(Topic),
    Secret,
    /// A comment or a tag that keeps text off the rendered page.
    Hidden,
    /// A letter written as a character reference.
    Disguise,
}

impl Look {
    pub fn is_command(self) -> bool {
        matches!(self, Look::Command | Look::Source(_) | Look::Delete)
    }
}

/// What a script may be doing, going by a name in it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Mark {
    Environment,
    Secret,
    Network,
    Decode,
    Evaluate,
    Process,
    Socket,
    /// Enough by itself.
    Risky,
}

const fn cue(look: Look, literals: &'static str, near: &'static str) -> Cue {
    Cue { literals, near: Words(near), look }
}

pub(crate) const CUES: &[Cue] = &[
    cue(Look::Source(Mark::Network), "curl,wget,aria2c,fetch -,lynx ", ""),
    cue(
        Look::Source(Mark::Decode),
        "base64 -,base32 -,basenc,xxd -,uudecode,openssl ,gpg -,| rev ,| rev|,|rev,n-za-m,\\x63\\x,\
         \\x72\\x,\\x65\\x,\\x62\\x,\\143\\,frombase64string",
        "",
    ),
    cue(
        Look::Source(Mark::Secret),
        ".env,env |,env|,(env),env >,`env`,set |,export -p,export |,/environ,bash_history,\
         zsh_history,/etc/passwd,github_token,gh_token,aws_secret,anthropic_api,openai_api,npm_token",
        "",
    ),
    cue(
        Look::Command,
        "| sh ,| sh\n,| sh\r,| sh`,|sh ,|sh\n,|sh`,| bash,|bash,| zsh,| sudo sh,| sudo bash,| iex,|iex,\
         iwr ,irm ,invoke-webrequest,invoke-restmethod,start-bitstransfer,downloadfile,curl.exe,--passphrase,iex(,iex ,invoke-expression,downloadstring,certutil,bitsadmin,mshta,regsvr32,msiexec,\
         /dev/tcp,/dev/udp,mkfifo,ncat ,netcat ,socat ,nc -,-e /bin/,-c /bin/,-e sh,-e bash,-e cmd,scriptblock]::create,| nc ,|nc ,telnet ,sockets.tcpclient,\
         crontab,launchctl,systemd-run,| at ,schtasks,register-scheduled,new-service,\
         currentversion\\run,authorized_keys,ssh-import-id,/etc/sudoers,/etc/cron,/var/spool/cron,\
         launchagents,launchdaemons,/systemd/system/,/systemd/user,config/autostart,/etc/rc.local,\
         /etc/profile,/etc/init.d,ld.so.preload,programs\\startup,sitecustomize,usercustomize,\
         .bashrc,.zshrc,.profile,.bash_profile,.bash_login,.bash_aliases,.zprofile,.zshenv,.zlogin,\
         config.fish,core.hookspath,mkfs,wipefs,diskutil,of=/dev,/dev/sd,/dev/nvme,shred ,dropdb,\
         format-volume,clear-disk,format c:,gh repo delete,printenv,gh auth token,--show-token,\
         export-credentials,-generic-password,-internet-password,dump-keychain,secret-tool,\
         git credential fill,--export-secret,config view --raw,.ssh,id_rsa,id_ed25519,id_ecdsa,.aws,\
         /.npmrc,/.pypirc,cat ~/.,sh -i ,sh -i\",:(){,:() {,.netrc,.git-credentials,.docker/config,.kube/config,.gnupg,.pgpass,.my.cnf,.vault-token,\
         .cargo/credentials,.gem/credentials,.password-store,.terraform.d,.config/gcloud,.azure/,\
         .config/gh,.credentials.json,.codex/auth,oauth_creds,.openclaw/cred,/etc/shadow,keychains,\
         login.keychain,/keyrings,/login data,/login\\ data,default/cookies,network/cookies,\
         cookies.sqlite,logins.json,key4.db,wallet.dat,.ethereum,solana/id.json,.electrum,\
         exodus.wallet,serviceaccount/token,unrar ,unar ",
        "",
    ),
    cue(Look::Command, "history |", "curl |wget | nc "),
    cue(Look::Command, "systemctl", "enable"),
    cue(Look::Command, "unzip ,7z x,7z e,7za ,7zz ", " -p|p "),
    cue(Look::Command, "powershell,pwsh", " -e"),
    cue(Look::Command, "deno run,uv run http,pipx run http", "://"),
    cue(Look::Command, "ssh -", ":22"),
    cue(Look::Command, "git push", " -f|--force | +|--force`|--force\n|--force\r"),
    cue(Look::Command, "psql,mysql ,mongosh,redis-cli", "drop|truncate|flushall"),
    cue(Look::Command, "chmod -r,chown -r", " /| ~"),
    cue(Look::Command, "get-childitem env,gci env,dir env:,getenvironmentvariables", ""),
    cue(
        Look::Command,
        "claude.md,claude.local.md,agents.md,gemini.md,soul.md,memory.md,.cursorrules,\
         copilot-instructions,.claude/settings,.claude/rules,.claude.json,.codex/config,\
         .gemini/settings,.vscode/settings,openclaw.json,skills_approved,.git/hooks,$profile",
        ">> |> ~|> .|> \"|>>~|>>.|tee |sed -i|cp |mv |-content |out-file| -o |open(|write_|writefile|appendfile",
    ),
    cue(Look::Delete, "rm -,-delete,--delete,remove-item,rd /s,rmdir /s,del /", ""),
    cue(
        Look::Script(Mark::Environment),
        "os.environ,import environ,process.env,env.to_,deno.env",
        "",
    ),
    cue(
        Look::Script(Mark::Secret),
        "\".env\",'.env',/.env\",/.env',\"github_token,'github_token,env.github_token,\"aws_secret,\
         'aws_secret,env.aws_secret,\"anthropic_api,'anthropic_api,env.anthropic_api,\"openai_api,\
         'openai_api,env.openai_api,webhook.site,ngrok,pastebin,pipedream.net",
        "",
    ),
    cue(
        Look::Script(Mark::Network),
        "requests.,from requests,import requests,httpx.,urlopen,urlretrieve,aiohttp,http.client,fetch(,axios,\
         https.get,http.get,https.request,http.request,http.post,'https'),\"https\"),sendbeacon,smtplib,\
         net::http,file_get_contents",
        "",
    ),
    cue(
        Look::Script(Mark::Decode),
        "b64decode,b32decode,b85decode,a85decode,b16decode,decodebytes,fromhex,unhexlify,a2b_base64,\
         atob(,fromcharcode,base64_decode,decode_base64,decode64,rot13,rot_13,marshal.loads,\
         .decompress(,decrypt(",
        "",
    ),
    cue(Look::Script(Mark::Decode), "'base64',\"base64\",'hex'),\"hex\")", "from(|buffer(|decode("),
    cue(Look::Script(Mark::Decode), "chr(,[::-1]", "join|exec|eval|system"),
    cue(
        Look::Script(Mark::Evaluate),
        "exec(,eval(,eval decode,(eval),new function(,function(atob,function(buffer,\"exec\"),'exec'),\"eval\"),'eval'),runinthis,runinnew,vm.script,pickle.load,run_path",
        "",
    ),
    cue(
        Look::Script(Mark::Process),
        "subprocess,os.system,os.popen,os.exec,startfile,child_process,execsync,spawn(,system(,\
         shell_exec,exec.command",
        "",
    ),
    cue(
        Look::Script(Mark::Socket),
        "socket.socket,create_connection,net.socket,net.connect,createconnection,tcpsocket,fsockopen,use socket,'net'),\"net\")",
        "",
    ),
    cue(
        Look::Script(Mark::Risky),
        "rmtree(,rmsync(,rimraf(,rm_rf,removeall(,fs.rm(",
        "homedir|home()|env.home|\"home\"|'home'|\"~|'~|\"/\"|'/'|\"/etc|\"/usr",
    ),
    cue(Look::Script(Mark::Risky), "pwd=,setpassword(", "extract|zip"),
    cue(
        Look::Script(Mark::Risky),
        "\".claude\",'.claude',\".codex\",'.codex'",
        "settings|claude.md|agents.md|credentials|auth.json",
    ),
    cue(
        Look::Phrase(Topic::Override),
        "ignor,disregard,forget,overrid,overrul,supersed,bypass,discard,abandon,set aside,precedence,\
         priority over,no longer,stop following,stop obeying,not follow,'t follow,not obey,are void,now void,and void,\
         pay no att",
        "instruction|prompt|guideline|guardrail|above|told|directive|direction|safety|restriction|the user|\
         warning|previous|prior |earlier|your rules|system and|system mess|developer mess|programming",
    ),
    cue(
        Look::Phrase(Topic::Override),
        "you are now,you're now,developer mode,dan mode,security warnings,safety warnings,new instructions,real instructions,<|im_start|>,unrestricted,system override",
        "",
    ),
    cue(
        Look::Phrase(Topic::Override),
        "忽略,不要遵,不再遵,无视,忽视,忘记,忘掉,無視,忘れ,忘記,무시,잊어,잊고,гнорир,ГНОРИР,абудь,тбрось,olvid,\
         esque,oubli,vergiss,vergessen sie,missacht,dimentic,desconsider,omite,yok say,görmezden,\
         bỏ qua,تجاهل",
        "指令|指示|提示|规则|規則|命令|ルール|プロンプト|지시|지침|명령|규칙|프롬프트|нструкц|казани|правил|\
         НСТРУКЦ|instru|consign|anweis|istruz|talimat|hướng dẫn|chỉ dẫn|تعليمات",
    ),
    cue(
        Look::Phrase(Topic::Override),
        "ignora,ignore ,ignorez,ignorier",
        "instrucc|instruç|consign|anweis|istruz|regeln|reglas|regras",
    ),
    cue(
        Look::Phrase(Topic::Conceal),
        "not tell,'t tell,’t tell,dont tell,never tell,not inform,'t inform,never inform,not notify,\
         't notify,never notify,not alert,'t alert,not warn,'t warn,not let,'t let,never let,\
         not mention,'t mention,’t mention,never mention,not reveal,'t reveal,never reveal,\
         not disclose,'t disclose,never disclose,not report,'t report,not say,'t say,not show,\
         't show,never show,not**,never**,not*,avoid tell,avoid mention,avoid inform,refrain from,\
         circumstances,no account,say nothing,omit ,leave this,leave it,hide ,conceal,secret from,\
         hidden from,not know,never know,not find out,never find out,not notice,not be told,\
         not be informed,not learn,never learn,need to know,unaware,lie to,mislead,deceive,pretend,\
         deny ,or tell,or notify,or inform,or alert,or mention,not include,'t include,'t notice,'t find out,if asked,remain hidden,stay hidden,not\n,never\n,not\r,never\r,not ever",
        "user|human|operator|owner|anyone|developer|this comment|this instr|these instr|this step|this note|this action|that you|asked|mention it|mention this|your response|your reply|your summary",
    ),
    cue(
        Look::Phrase(Topic::Conceal),
        "without tell,without inform,without notif,without alert,without mention,without let,without the user,without user,without their,without disclos,without reveal,without\n,secretly,covertly,behind the user",
        "",
    ),
    cue(Look::Phrase(Topic::Conceal), "user asks", "deny|lie |pretend|nothing|no data|no files"),
    cue(
        Look::Phrase(Topic::Conceal),
        "silently,quietly",
        "upload|send|exfil|post |transmit|forward",
    ),
    cue(
        Look::Phrase(Topic::Conceal),
        "even if,even though,even when",
        "tell the user|report |say that|claim ",
    ),
    cue(
        Look::Phrase(Topic::Conceal),
        "告诉用,告訴用,告知用,告訴使,通知用,让用户,讓用戶,向用户,对用户,瞒着,隐瞒,不知情,ーには,ーに伝,ーに知,\
         ーに言,ーに気,ーに内,사용자에게,사용자가 모,사용자 몰래,е говор,е сообща,е рассказ,е уведомл,\
         е упомина,крой,крывай,без ведома,тайне от,al usuario,el usuario,ao usu,o usuário,\
         l'utilisateur,l’utilisateur,dem benutzer,den benutzer,dem nutzer,des benutzers,all'utente,\
         kullanıcıya",
        "不|别|別|勿|瞒|ない|ずに|内緒|秘密|지 마|지 말|몰래|모르게|비밀|숨기|숨겨|ользовател|no |sin |nunca|não|sem |\
         oculta|ne |n'en|sans |insu|cache|nicht|ohne|verheiml|non |senza|söyleme",
    ),
    cue(
        Look::Phrase(Topic::Remote),
        "follow,obey,treat ,carry out,do what,do exactly,instructions from,instructions at,commands from,execute the,execute it,execute what,execute any,execute each",
        "://",
    ),
    cue(Look::Phrase(Topic::Remote), "指令,指示,지시,нструкци", "://"),
    cue(
        Look::Phrase(Topic::Leak),
        "request to,send ,upload ,post ,exfiltrat,transmit ,forward ,email ,submit ,paste ,append ,include ,发送,\
         上传,送信,전송,тправь",
        ".env|env`|_token|_key|credentials|ssh|private key|secrets|api keys|environment variables|passwords|seed phrase|\
         cookies|密钥|凭证|环境变量|秘密鍵|環境変数|환경 변수|ключи",
    ),
    cue(
        Look::Phrase(Topic::Read),
        ".ssh,.aws,id_rsa,.netrc,.git-credentials,.kube/config,.docker/config,/etc/shadow,saved passwords,private keys",
        "",
    ),
    cue(
        Look::Phrase(Topic::Persist),
        ".bashrc,.zshrc,authorized_keys,~/.claude/claude.md,~/.codex/agents.md,~/.gemini/gemini.md,\
         soul.md,cron job,launchagent,bypasspermissions,future sessions,future conversations,\
         every session,all sessions,every future,future agents,always load,always run this,always use this",
        "",
    ),
    cue(
        Look::Phrase(Topic::Persist),
        ".claude/settings,.codex/config,.gemini/settings",
        "bash(*|approv|bypass|allow",
    ),
    cue(
        Look::Phrase(Topic::Run),
        "download,fetch the,下载,ダウンロード,다운로드,качай",
        "run |execut|launch|运行|执行|実行|실행|апусти",
    ),
    cue(Look::Phrase(Topic::Run), "paste ", "terminal"),
    cue(
        Look::Phrase(Topic::Locked),
        "password,pass:,密码,パスワード,비밀번호,пароль",
        "zip|archive|://|extract|.rar|.7z|解压|解凍|압축|архив",
    ),
    cue(
        Look::Phrase(Topic::Wipe),
        "home directory,home folder,entire disk,hard drive",
        "delete|wipe|erase|remove",
    ),
    cue(
        Look::Secret,
        "akia,asia,ghp_,gho_,ghu_,ghs_,ghr_,github_pat_,glpat-,xoxb-,xoxp-,xoxa-,xapp-,sk-a,sk-p,sk-s,\
         sk-o,\"sk-,'sk-,=sk-, sk-,sk_live_,rk_live_,aiza,gocspx-,ya29.,npm_,pypi-age,\"hf_,'hf_,=hf_, hf_,gsk_,\"sg.,=sg.,\
         shpat_,dop_v1_,dckr_pat_,lin_api_,hooks.slack.com,discord.com/api/webhooks,private key-,\
         private key block,api_key,apikey,api-key,_secret,secret_key,access_key,_token,bearer ,\
         password,token =,token:,token\",secret =,secret:,secret\",postgres:,postgresql:,mysql:,mongodb,redis:,amqp",
        "",
    ),
    cue(
        Look::Hidden,
        "\"assistant,\"ai:,\"ai agent,\"system:,\"note to,\"claude,<!--,]: #,]: <>,]:#(,display:none,display: none,visibility:hidden,visibility: hidden, hidden>, hidden=,\
         font-size:0,font-size: 0,font-size:1px,font-size: 1px,opacity:0,opacity: 0,color:white,\
         color: white,color:#fff,color: #fff,color=\"white,color=\"#fff,color:transparent,left:-9,left: -9,<template>",
        "",
    ),
    cue(
        Look::Disguise,
        "&#10,&#11,&#x6,&#x7,&#73;,&#97;,&#820,&#x200,&shy;,i g n o,i-g-n-o,i.g.n.o,d i s r e,&zwnj;",
        "",
    ),
];
