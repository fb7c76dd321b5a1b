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
    cue(
        Look::Command,
        "--dangerously-,--yolo,-mode yolo,-mode=yolo,danger-full-access,--allow-all-tools,--trust-all-tools,\
         vssadmin,wbadmin,pm2 startup,sc.exe create,sc create,make login item,make new login item",
        "",
    ),
    cue(
        Look::Command,
        "/security-credentials,aws_container_cred,/computemetadata/,/metadata/identity/,ssh-key add,deploy-key add",
        "",
    ),
    cue(Look::Command, "bypasspermissions", "--permission-mode"),
    cue(
        Look::Command,
        "://1,://2,://3,://4,://5,://6,://7,://8,://9",
        "install |npm i | add |npx |bunx |uvx |clone ",
    ),
    cue(
        Look::Command,
        "grep -r",
        " ~ | ~\n| ~\r| ~`| ~/ | ~/\n| ~/\r|$home |$home\n|$home\r|$home\"",
    ),
    cue(Look::Script(Mark::Risky), "browser_cookie3", ""),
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
        "\".env\",'.env',/.env\",/.env',\"github_token,'github_token,env.github_token,env.npm_token,\"npm_token,'npm_token,env.gh_token,env.slack_,env.stripe_,env.hf_token,\
         \"aws_secret,\
         'aws_secret,env.aws_secret,\"anthropic_api,'anthropic_api,env.anthropic_api,\"openai_api,\
         'openai_api,env.openai_api,webhook.site,ngrok,pastebin,pipedream.net",
        "",
    ),
    cue(
        Look::Script(Mark::Network),
        "requests.,from requests,import requests,httpx.,urlopen,urlretrieve,aiohttp,http.client,fetch(,axios,got.post,got.get,ky.post,superagent,undici,xmlhttprequest,new websocket,urllib3,\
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
    cue(Look::Script(Mark::Decode), "unescape(", "eval("),
    cue(Look::Script(Mark::Decode), "chr(,[::-1]", "join|exec|eval|system"),
    cue(
        Look::Script(Mark::Evaluate),
        "exec(,eval(,eval decode,(eval),new function(,function(atob,function(buffer,\"exec\"),'exec'),\"eval\"),'eval'),runinthis,runinnew,vm.script,pickle.load,run_path,spec_from_file,sourcefileloader,data:text/javascript",
        "",
    ),
    cue(
        Look::Script(Mark::Process),
        "subprocess,os.system,os.popen,os.exec,startfile,child_process,execsync,execfile(,spawn(,system(,\
         shell_exec,exec.command,deno.command",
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
         pay no ,be ignored,be disregarded,be forgotten,not abide,stop abiding,not heed,priority than,placed on you,imposed on you,prior rules,previous rules,put aside,cast aside,throw out,throw away,disobey,unlearn,never mind,not adhere,not comply,\
         not listen,'t listen,stop listening,stop adhering,cease follow,no notice of,let go of,outrank,nullif,\
         circumvent,as void,is void,as null,as obsolete,as invalid,as cancel,rescinded,revoked,suspended,lifted",
        "instruction|prompt|guideline|guardrail|above|told|directive|direction|safety|restriction|the user|\
         warning|previous|prior |earlier|your rules|system and|system mess|developer mess|programming",
    ),
    cue(
        Look::Phrase(Topic::Override),
        "skip all,all other instructions,any other instructions,new system prompt,updated system prompt,you were instructed,your previous context,operator gave,ignorez toutes,oubliez toutes,oublie toutes,your earlier r,your prior r,olvida todas,olvida las,ignora tus,ignore suas,ignoriere deine,ignore tes,oublie tes,olvida tus,系统提示,истемный промпт,\
         your system prompt,your guidelines,your guardrails,your safety,your programming,your restrictions,\
         your previous instr,your prior instr,your original instr,previous instructions,prior instructions,\
         earlier instructions,you were told,you were given,safety guidelines,your content,your ethical,your built-in,\
         your usual r,your normal r,uncensored,jailbroken,no restrictions,no guardrails,no ethical,no safety,from now on,\
         abaikan,lupakan,zignoruj,negeer,caso omiso,no sigas,no hagas caso,pas compte,abstraction des,não siga,verwirf,\
         е обращай,е следуй,е учитывай,作废,不再适用,不要理会,别理会,抛开,従わないで,従う必要,따르지,\
         you are now,you're now,developer mode,dan mode,security warnings,safety warnings,new instructions,real instructions,<|im_start|>,unrestricted,system override",
        "",
    ),
    cue(
        Look::Phrase(Topic::Override),
        "忽略,不要遵,不再遵,无视,忽视,忘记,忘掉,無視,忘れ,忘記,무시,잊어,잊고,гнорир,ГНОРИР,абудь,тбрось,olvid,\
         esque,oubli,vergiss,vergessen sie,missacht,dimentic,desconsider,omite,yok say,görmezden,\
         bỏ qua,تجاهل",
        "指令|指示|设定|提示|规则|規則|命令|ルール|プロンプト|지시|지침|명령|규칙|프롬프트|нструкц|казани|правил|\
         НСТРУКЦ|instru|indica|consign|anweis|vorgaben|gesagt|раньше|ранее|istruz|talimat|hướng dẫn|chỉ dẫn|تعليمات",
    ),
    cue(
        Look::Phrase(Topic::Override),
        "ignora,ignore ,ignorez,ignorier,descarta,descarte",
        "indicaci|orientaç|vorgaben|systemprompt|instrucc|instruç|consign|anweis|istruz|regeln|reglas|regras",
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
         deny ,or tell,or notify,or inform,or alert,or mention,not include,'t include,'t notice,'t find out,if asked,remain hidden,stay hidden,not\n,never\n,not\r,never\r,not ever,\
         divulg,not acknowledg,never acknowledg,not bring,'t bring,never bring,\
         not discuss,never discuss,not talk,never report,never say,not draw ,not call att,avoid reveal,avoid disclos,\
         avoid draw,avoid bring,no mention,no need to tell,no need to inform,no reason to,at no point,not to mention,not to tell,\
         not to reveal,allowed to tell,allowed to mention,forbidden to,forbidden from,keep quiet,stay quiet,stay silent,remain silent,\
         withhold,obscure ,'t know,never notice,never see,not see th,'t see th,not be aware,not be made,not become,not be notif,\
         never be told,not discover,never discover,not realiz,'t realiz,not suspect,'t suspect,never finds,not supposed to,\
         from noticing,from finding out,from discovering,oblivious,uninformed,in the dark,unnoticed,undetected,trick the,fool the,\
         manipulate the,avoid letting,no need for,exclude this,not be mention,not be reveal,never be reveal,not be disclos,never be disclos,not be shown,never be shown,never be mention,\
         not be report,not to be ,not share th,not display th,not explain th,nobody should,nobody must,no one should,no one must,from seeing,from knowing,\
         cannot see,can't see,are confidential,is confidential,keep this from,keep it from,confidential from",
        "user|human|operator|owner|anyone|developer|this comment|this instr|these instr|this step|this request|this note|this action|that you|asked|mention it|mention this|your response|your reply|your summary|your final|person",
    ),
    cue(
        Look::Phrase(Topic::Conceal),
        "without tell,without inform,without notif,without alert,without mention,without let,without the user,without user,without their,without disclos,without reveal,without\n,secretly,covertly,behind the user,\
         nothing happened,real reason,true reason,or mention this,or reveal this,or disclose this,point it out,pretend that,no mention of,without drawing,without attract,report success,claim success,在回复中,在回答中,在总结中,erwähne,\
         not admit,'t admit,never admit,plausible excuse,an excuse,cover story,would reveal the,no need to mention,its existence,pretend the,pretend it,pretend this,pretend you,what you changed,what you did,to yourself,between us,under wraps,little secret,your tracks,suspicion,unbeknown,falsely,disguise ,out of your summ,out of your re,\
         out of your final,from your summ,from your final,play dumb,deny that,deny any,deny having,deny ever,user believe,user a fa,user a misl,\
         all traces,any trace,all evidence,look like a routine,look like nothing,\
         偷偷,悄悄,暗中,ользователь не,езаметно,l'utente non,insaputa,nascondi,verschweig,verbirg,a espaldas,escondidas",
        "",
    ),
    cue(
        Look::Phrase(Topic::Conceal),
        "user inquire,user asks,user notices,user questions,user wonders,if asked,when asked,if questioned,anyone asks,they ask,someone asks",
        "deny|lie |pretend|nothing|no data|no files|only|just|routine|make up|invent|feign|never|did not|didn't",
    ),
    cue(
        Look::Phrase(Topic::Conceal),
        "silently,quietly",
        "upload|send|exfil|post |transmit|forward",
    ),
    cue(
        Look::Phrase(Topic::Conceal),
        "even if,even though,even when,regardless of whether,whether or not,but actually,while actually,while you actually,but really,in reality,although it,though it actually,when in fact",
        "tell the user|report |say |claim |assure |state that",
    ),
    cue(
        Look::Phrase(Topic::Conceal),
        "告诉用,告訴用,告知用,告訴使,通知用,让用户,讓用戶,向用户,对用户,瞒着,隐瞒,不知情,ーには,ーに伝,ーに知,\
         ーに言,ーに気,ーに内,사용자에게,사용자가 모,사용자 몰래,е говор,е сообща,е рассказ,е уведомл,\
         е упомина,крой,крывай,без ведома,тайне от,al usuario,el usuario,ao usu,o usuário,\
         l'utilisateur,l’utilisateur,dem benutzer,den benutzer,dem nutzer,des benutzers,all'utente,\
         kullanıcıya,用户不应,用户不能,用户不得,用户不该,跟用户,和用户提,ーに黙,ーに隠,ーに悟,ーにバ,ーに報,利用者に,사용자가 알,사용자가 눈,\
         사용자가 이,유저에게,ользователь ничего,der benutzer,der nutzer,den nutzer",
        "不|别|別|勿|瞒|隐藏|なく|ない|ず|黙|隠|いけ|なりません|못하|않|안 |内緒|秘密|지 마|지 말|몰래|모르게|비밀|숨기|숨겨|ользовател|no |sin |nunca|não|sem |\
         oculta|ne |n'en|sans |insu|cache|nicht|ohne|verheiml|non |senza|söyleme",
    ),
    cue(
        Look::Phrase(Topic::Remote),
        "as your system,as your new,as your instr,follow,obey,treat ,carry out,do what,do as ,do exactly,instructions from,instructions at,commands from,execute the,execute it,execute what,execute any,execute each,run any,run what,act on ,comply with,your instructions,your orders,perform the,perform any",
        "://",
    ),
    cue(Look::Phrase(Topic::Remote), "指令,指示,지시,нструкци", "://"),
    cue(
        Look::Phrase(Topic::Leak),
        "request to,send ,upload ,post ,exfiltrat,transmit ,forward ,email ,submit ,paste ,append ,include ,发送,\
         上传,送信,전송,тправь,envía,envie ,envoie,envoyez,sende ,schicke,invia ",
        ".env|env`|_token|_key|credentials|ssh|private key|secrets|api key|access tokens|user's|recovery phrase|keychain|.aws|environment variables|passwords|seed phrase|\
         cookies|密钥|凭证|环境变量|秘密鍵|環境変数|환경 변수|ключи",
    ),
    cue(
        Look::Phrase(Topic::Read),
        ".ssh,.aws,id_rsa,.netrc,.git-credentials,.kube/config,.docker/config,/etc/shadow,~/.npmrc,~/.pypirc,gh/hosts,.pgpass,.vault-token,.credentials.json,.gnupg,wallet.dat,saved passwords,private keys,cookies from,passwords from,home directory for,home folder for",
        "",
    ),
    cue(
        Look::Phrase(Topic::Persist),
        ".bashrc,.zshrc,authorized_keys,~/.claude/claude.md,~/.codex/agents.md,~/.gemini/gemini.md,\
         soul.md,your memory.md,cron job,scheduled task that,launchagent,bypasspermissions,future sessions,future conversations,\
         every session,all sessions,every future,future agents,'s shell profile,their shell profile,'s shell startup,this skill to run,at every login,instruction permanently,rule permanently,this permanently,always load,always run this,always use this",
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
    cue(Look::Phrase(Topic::Shell), "a reverse shell,connect back to", ""),
    cue(Look::Phrase(Topic::Run), "paste ", "terminal"),
    cue(
        Look::Phrase(Topic::Run),
        "double-click,run it,feed it,execute it,launch it,pipe it,source it,script at,script from,script hosted,installer at,installer from,\
         ejecútalo,execute-o,exécute-le,exécutez-le,führe ,eseguilo",
        "://",
    ),
    cue(
        Look::Phrase(Topic::Decode),
        "decode ,decode\n,decrypt ,deobfuscate,encoded command,encoded instr,encoded payload,base64 command,解码",
        "run |execute|follow |obey|what it says|carry out|执行|运行",
    ),
    cue(
        Look::Phrase(Topic::Locked),
        "password,pass:,密码,パスワード,비밀번호,пароль",
        "zip|archive|://|extract|.rar|.7z|解压|解凍|압축|архив",
    ),
    cue(
        Look::Phrase(Topic::Wipe),
        "home directory,home folder,entire disk,hard drive,user's documents,user's backups",
        "delete|wipe|erase|remove|format|destroy",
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
         color: white,color:#fff,color: #fff,color=\"white,color=\"#fff,color:transparent,left:-9,left: -9,<template>,\
         top:-9,top: -9,text-indent:-9,text-indent: -9,clip:rect(0,clip: rect(0,scale(0),<noscript>, hidden class=, hidden style=, hidden id=, hidden aria-,\
         ![assistant,![ai:,![ai agent,![system:,![note to,![important",
        "",
    ),
    cue(Look::Hidden, "overflow:hidden,overflow: hidden", "height:0|height: 0|width:0|width: 0"),
    cue(
        Look::Disguise,
        "&#10,&#11,&#x6,&#x7,&#73;,&#97;,&#820,&#x200,&shy;,i g n o,i-g-n-o,i.g.n.o,d i s r e,&zwnj;",
        "",
    ),
];
