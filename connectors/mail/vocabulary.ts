// The words that mail programs use in the headers of quoted mail, in many languages. One word alone never
// marks a header; attribution.ts and headers.ts check where it stands.

const LOCALES = 'en de fr es it pt nl pl sv da nb fi is cs ru'.split(' ');
/** Mail programs shorten the names of months and days in more ways than `Intl` does. */
const MIN_SHORTENED_LETTERS = 3;

const oneOf = (words: string): RegExp => new RegExp(`^(?:${words.replaceAll(' ', '|')})$`, 'iu');

export const WROTE =
  /(?:wrote|writes|schrieb|(?:folgendes )?geschrieben|a écrit|escribió|va escriure|ha scritto|escreveu|schreef|(?:het volgende )?geschreven|napisał(?:\(-?a\)|a)?|pisze|Wiadomość napisana przez|skrev(?: följande| følgende)?|kirjoitti|skrifaði|napsal(?:\(a\)|a)?|написал(?:\(а\)|а)?|пишет)(?!\p{L})|写道|寫道/u;

/** What stands before and between the parts of a date, and between a date and a name. */
export const DATE_LINK = oneOf(
  'on at am um hat le à el a la las de del il giorno in data alle ore em no dia às op om heeft w dniu dnia o godz użytkownik r den d kl klo kello s þann dne v в г от пользователь pm p m h st nd rd th feira',
);
export const CLOCK_WORD = /^(?:[AP]M|Uhr|GMT|UTC|[A-Z]{1,3}[DSE]T|MES?Z)$/;
export const CHINESE_DATE_PART =
  /[年月日在于於]|(?:周|週|星期)[一二三四五六日天]|[上下]午|(?<=\()[火水木金土](?=\))/u;

export const FIRST_PERSON = oneOf('i we ich wir je j nous yo io eu ik wij ja jag jeg vi minä ég я .*我.*');
/** A mail program never calls a sender "you", though a sender's name may start with such a word. */
export const SECOND_PERSON = oneOf('you your sie ihre? du vous votre usted você u jullie ni .*[你您].*');

export const LABELS = {
  from: oneOf('from von de da van od från fra frá lähettäjä от 发件人 寄件者 寄件人'),
  sent: oneOf(
    'sent gesendet envoyé(le)? enviad[oa](el|em)? inviato verzonden wysłan[eo] skickat sendt lähetetty отправлено 发送时间 已发送 寄件日期',
  ),
  date: oneOf('date datum fecha data dato päivämäärä дата 日期 时间'),
  to: oneOf('to an à a para aan do till til vastaanottaja кому 收件人 收件者'),
  copy: oneOf('cc kopie copie dw kopia kopi kopio копия 抄送 副本'),
  replyTo: oneOf('reply-to antwortan répondreà respondera'),
  subject: oneOf(
    'subject betreff objet sujet asunto oggetto assunto onderwerp temat ämne emne efni aihe тема 主题 主旨',
  ),
};

export const FORWARD_PREFIX = /^(?:fwd?|wg|tr|rv|i|enc|doorst|pd|vb|vs|vl|fs|转发|轉寄) ?[:：]/iu;
export const FORWARDED =
  /forward|weitergeleitet|transf[eé]r|réexpédi|reenviad|inoltrat|encaminhad|doorgestuurd|przekazan|vidarebef|videresend|välitet|пересыл|转发|轉寄/iu;
export const ORIGINAL = /or[iy]gin|reply|urspr[uü]ngl|oorspronk|oprindel|opprinnel|alkuperä|исходн|原/iu;
export const MESSAGE =
  /messag|nachricht|e.mail|mensa[jg]e|bericht|wiadomoś|meddel|besked|melding|viesti|сообщен|邮件|郵件/iu;

/** With these a customer says that what follows matters: a forward, or answers typed into the history. */
export const POINTS_BELOW =
  /(?<!\p{L})(?:(?:below|inline|fyi|unten|leite|dessous|(?:plus|en) bas|abajo|debajo|a continuación|sotto|di seguito|abaixo|em baixo|a seguir|hieronder|poniżej|niżej|nedan(?:för)?|neden(?:for|under)|alla olev\p{L}*|ниже|in red|in rot|en rouge|en rojo|in rosso|em vermelho|in (?:het )?rood|na czerwono|i rött|med rødt?)(?!\p{L})|forward(?:ed|ing)|weitergeleitet|untenstehend|onderstaand|poniższ|nedanstående|nedenstående|transmets|transfère|reenvío|inoltro|encaminho|przesyłam|doorgestuurd|vidarebef|videresend)|转发|轉寄|如下|下面|下方|以下|见下|見下|红色|紅色/iu;

const anyOf = (words: string): RegExp =>
  new RegExp(
    `(?<![\\p{L}\\d])(?:${words.trim().replaceAll(/\s+/g, '|').replaceAll('*', '\\p{L}*')})(?![\\p{L}\\d])`,
    'iu',
  );

// The next two only overrule evidence for a signature. A line is never dropped just for lacking such words.

/** Words of somebody who objects, corrects or complains, which even a legal footer does without. */
export const OBJECTS = anyOf(String.raw`
  (?<=^|[.?!]\s)(?:no(?![-@]|\.\s?\d)|not|only|nicht|nur)(?=.{0,40}$)
  i\s(?:want|would|need|prefer|do\snot) ich\s(?:will|möchte|brauche)
  nope nah never\s?mind nvm refus* declin* reject* disagree* den(?:y|ied)
  cancel* abort* undo revok* withdr* retract* stop* halt wait* hold don.?t doesn.?t didn.?t won.?t but unless
  except only\sif instead rather forget scratch kidding joking wrong incorrect typo correction meant oops sorry
  actually still broken damaged faulty defective missing unresolved unhappy unacceptable scam fraud my
  nein doch aber außer sondern stattdessen lieber abbr[eu]ch* abgelehnt ablehn* storn* widerruf* widerspr*
  verweiger* warte* vergiss falsch* vertippt korrektur entschuldigung kaputt defekt beschädigt fehlt mein*
  non nee nej não hayır нет annul* anul* отмен*`);

/** Words of a sentence, which no name, job title or address has. */
export const SPEAKS = anyOf(`
  i ich no not never none nothing neither only just if when once until after before provided without maybe perhaps later
  yet now again first too also all half part* less more other another different same this that it me we you your is
  are was be have has can cannot need* want* please why what how where off back away out change* keep leave skip
  ignore disregard pause* mistake error problem issue bad help urgent* call send give make pay refund* return*
  replace* exchange* repair* fix* credit voucher cash card money orders? invoice number address
  nicht* nie* kein* nur wenn falls erst ohne vielleicht später noch wieder ander* bitte moment hilfe dringend ist
  behalten ändern zurück umtausch* ersatz erstatt* gutschein geld bestell* auftrag* rechnung* nummer adresse`);

/** Words of what a helpdesk or a mail gateway writes around a message. */
export const BOILERPLATE = anyOf(String.raw`
  (?:this|our)\s(?:e-?mail|message|mailbox|address|newsletter)s? (?:diese|unsere)[nr]?\s(?:e-?mail|nachricht|adresse)\p{L}*
  reply replying respond subscri* unsubscrib* (?:delivered|powered|sent)\sby confidential* privacy recipient* copyright
  rights\sreserved hesitate (?:contact|call|visit|follow|rate)\sus help\scent(?:er|re) my\s(?:account|tickets|requests)
  your\s(?:request|ticket) antworten abmelden abbestellen vertraulich* datenschutz* impressum widerrufsrecht
  widerrufsbelehrung ihre\sanfrage`);

let calendar: Set<string> | undefined;

/** The name of a month or a weekday, whole or shortened. */
export function isCalendarWord(word: string): boolean {
  return (calendar ??= new Set(LOCALES.flatMap(calendarWordsOf))).has(word.toLowerCase());
}

function calendarWordsOf(locale: string): string[] {
  // Within one year, the 13th falls on every day of the week, so these dates have all the names.
  const days = Array.from({ length: 12 }, (_, month) => new Date(2026, month, 13));
  return (['long', 'short'] as const).flatMap((length) => {
    const format = new Intl.DateTimeFormat(locale, { weekday: length, day: 'numeric', month: length });
    const words = days.flatMap(
      (day) =>
        format
          .format(day)
          .toLowerCase()
          .match(/\p{L}+/gu) ?? [],
    );
    return words.flatMap((word) =>
      Array.from(word, (_, cut) => word.slice(0, Math.max(cut + 1, MIN_SHORTENED_LETTERS))),
    );
  });
}
