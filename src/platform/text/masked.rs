//! Tells Chinese names that stars mask, as in `张**和李**`, from emphasis.

/// The commonest surnames, less the next ones.
const SURNAMES: &str = "王李张張刘劉陈陳杨楊黄黃赵趙吴吳徐孙孫胡朱郭罗羅郑鄭梁宋唐韩韓冯馮邓鄧曹彭肖\
    萧蕭董袁潘蒋蔣蔡杜苏蘇魏吕呂丁沈姚卢盧姜崔谭譚汪廖贾賈韦韋邹鄒孟熊秦邱尹薛闫侯陶黎郝龚邵覃戴莫孔汤";
/// These often end an ordinary word, as in `如何**提高**`.
const ALSO_WORDS: &str =
    "周马馬何高林谢謝许許曾田于余叶葉程任钟陆范金石夏付方白江段雷龙史贺顾毛万钱严武向常";
const JOINERS: &str = "和与與跟及或";

/// `before` comes before the first stars, and `between` lies between them and the next.
pub fn are_names(before: char, between: &str) -> bool {
    let is_surname = |c| SURNAMES.contains(c) || ALSO_WORDS.contains(c);
    let mut between = between.chars();
    let (Some(first), Some(last)) = (between.next(), between.next_back()) else { return false };
    is_surname(last) && (SURNAMES.contains(before) || is_surname(before) && JOINERS.contains(first))
}
